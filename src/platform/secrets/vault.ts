import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes } from 'node:crypto';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** An independent 32-byte key for one purpose. */
export function deriveKey(secret: Buffer, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', `keyonce ${purpose}`, 32));
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/**
 * AES-256-GCM under one key; the injected instance holds the master key.
 * `owner` is the id of the row, so a ciphertext copied to another row does not open.
 */
export class Vault {
  /** Names the key without revealing it, and prefixes everything sealed as text. */
  readonly version: string;
  private readonly key: Buffer;

  constructor(secret: Buffer) {
    this.key = deriveKey(secret, 'vault');
    this.version = deriveKey(secret, 'version').toString('hex', 0, 4);
  }

  seal(text: string, owner: string): string {
    return `${this.version}.${this.sealBytes(Buffer.from(text), owner).toString('base64url')}`;
  }

  canOpen(sealed: string): boolean {
    return sealed.startsWith(`${this.version}.`);
  }

  open(sealed: string, owner: string): string {
    if (!this.canOpen(sealed)) throw new Error(`${owner} was sealed under another MASTER_KEY.`);
    return this.openBytes(Buffer.from(sealed.slice(this.version.length + 1), 'base64url'), owner).toString();
  }

  sealBytes(bytes: Uint8Array, owner: string): Buffer<ArrayBuffer> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.key, nonce).setAAD(Buffer.from(owner));
    return Buffer.concat([nonce, cipher.update(bytes), cipher.final(), cipher.getAuthTag()]);
  }

  openBytes(sealed: Uint8Array, owner: string): Buffer {
    const decipher = createDecipheriv('aes-256-gcm', this.key, sealed.subarray(0, NONCE_BYTES));
    decipher.setAAD(Buffer.from(owner)).setAuthTag(sealed.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  }
}
