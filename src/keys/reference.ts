const PREFIX = 'keyonce_';

/** Names a license to a checkout. It is a key's keyed hash, so it cannot be guessed and does not give the key away. */
export function referenceOf(keyHash: string): string {
  return PREFIX + keyHash;
}

export function keyHashOf(reference: string | null | undefined): string | undefined {
  return reference?.startsWith(PREFIX) ? reference.slice(PREFIX.length) : undefined;
}

/** It names the product too, since two sellers can import one key. */
export function renewUrl(publicUrl: string, keyHash: string, productId: string): string {
  return `${publicUrl}/renew?client_reference_id=${referenceOf(keyHash)}&product=${productId}`;
}
