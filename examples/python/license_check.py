"""Activates and checks a Keyonce license with plain HTTP and PyJWT.

    python3 license_check.py STATE_FILE [KEY]

With a key it activates. Without one it asks again, and falls back on the stored token.
"""

import base64
import hashlib
import hmac
import http.client
import json
import os
import secrets
import socket
import sys
import time
import urllib.request
from datetime import datetime
from pathlib import Path

import jwt

# A real app has these in its code. Whoever can change the public key can sign their own license.
URL = os.environ["KEYONCE_URL"]
PRODUCT_ID = os.environ["KEYONCE_PRODUCT_ID"]
PUBLIC_KEY = os.environ["KEYONCE_PUBLIC_KEY"]
RELEASE_DATE = "2026-01-15T00:00:00Z"

DAY = 86400
NO_ANSWER = (OSError, http.client.HTTPException, ValueError, KeyError, TypeError, jwt.PyJWTError)


def base64url(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


def seconds(iso: str) -> float:
    return datetime.fromisoformat(iso.replace("Z", "+00:00")).timestamp()


def fingerprint() -> str:
    """Linux's machine id, or else the host name, hashed with the product."""
    path = Path("/etc/machine-id")
    machine = (path.read_text().strip() if path.exists() else "") or f"host {socket.gethostname()}"
    return base64url(hmac.digest(machine.encode(), f"keyonce {PRODUCT_ID}".encode(), "sha256"))


def verify(token: str, key: str) -> dict:
    pinned = jwt.PyJWK({"kty": "OKP", "crv": "Ed25519", "x": PUBLIC_KEY}, "EdDSA").key
    # judge() looks at the times, because a passed deadline is not always the end.
    options = {"verify_exp": False, "verify_iat": False}
    claims = jwt.decode(token, pinned, algorithms=["EdDSA"], audience=PRODUCT_ID, options=options)
    if claims["fingerprint"] != fingerprint():
        raise ValueError("The token is for another machine.")
    if claims["keyHash"] != base64url(hashlib.sha256(key.encode()).digest()):
        raise ValueError("The token is for another key.")
    return claims


def ask(route: str, key: str) -> tuple[str, dict]:
    question = {
        "key": key,
        "productId": PRODUCT_ID,
        "fingerprint": fingerprint(),
        "name": socket.gethostname(),
        "nonce": secrets.token_urlsafe(16),
        "releaseDate": RELEASE_DATE,
        "publicKey": PUBLIC_KEY,
    }
    request = urllib.request.Request(
        f"{URL}/v1/licenses/{route}", json.dumps(question).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request, timeout=5) as response:
        token = json.load(response)["token"]
    claims = verify(token, key)
    if claims["nonce"] != question["nonce"] or claims["releaseDate"] != RELEASE_DATE:
        raise ValueError("The token answers another question.")
    return token, claims


def judge(claims: dict, now: float) -> tuple[bool, str]:
    if not claims["valid"] and claims["code"] != "update_not_covered":
        return False, claims["message"]
    if now < claims["iat"] - 2 * DAY:
        return False, "This computer's clock is in the past. Correct the date."
    released = seconds(RELEASE_DATE)
    updates_until = claims["license"]["updatesUntil"]
    if updates_until and released > seconds(updates_until):
        return False, "This license does not cover this version."
    falls_back = "fallbackUntil" in claims and released <= seconds(claims["fallbackUntil"])
    if "exp" in claims and now >= claims["exp"] and not falls_back:
        return False, "Connect to the internet to confirm this license."
    return True, "This license is valid."


def save(state: Path, key: str, token: str) -> None:
    draft = state.with_suffix(".tmp")
    try:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps({"key": key, "token": token}))
        draft.replace(state)
    except OSError as error:
        print(f"The license could not be saved: {error}", file=sys.stderr)


def activate(state: Path, key: str) -> tuple[bool, str]:
    try:
        token, claims = ask("activate", key)
    except NO_ANSWER:
        return False, "The license server gave no signed answer. Try again."
    # A wrong key must not replace a working one.
    if claims["valid"]:
        save(state, key, token)
    return judge(claims, claims["iat"])


def check(state: Path) -> tuple[bool, str]:
    try:
        saved = json.loads(state.read_text())
        try:
            token, claims = ask("validate", saved["key"])
        except NO_ANSWER:
            return judge(verify(saved["token"], saved["key"]), time.time())
    except NO_ANSWER:
        return False, "Enter your license key."
    save(state, saved["key"], token)
    return judge(claims, claims["iat"])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    state_file = Path(sys.argv[1])
    valid, message = activate(state_file, sys.argv[2]) if len(sys.argv) > 2 else check(state_file)
    print(message)
    sys.exit(0 if valid else 1)
