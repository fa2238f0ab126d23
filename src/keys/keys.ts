import { createHmac, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Accounts } from '../accounts/accounts.js';
import { Clock } from '../platform/clock.js';
import type { License, LicenseKey, Transaction } from '../platform/database/database.js';
import { newId } from '../platform/ids.js';
import { Vault } from '../platform/secrets/vault.js';
import { canonicalKey, formatKey } from './key-format.js';

type Owner = Pick<License, 'id' | 'accountId' | 'productId'>;

/** Stores each key twice over: a keyed hash to look it up, and a ciphertext to send it again. */
@Injectable()
export class Keys {
  constructor(
    private readonly accounts: Accounts,
    private readonly vault: Vault,
    private readonly clock: Clock,
  ) {}

  /** Derived from the order, so that a restored database gives a buyer the key they already hold. */
  async issueForOrder(tx: Transaction, license: Owner, providerOrderId: string): Promise<LicenseKey> {
    const { orderKeys } = await this.accounts.secrets(license.accountId, tx);
    const entropy = createHmac('sha256', orderKeys)
      .update(`${providerOrderId}\n${license.productId}`)
      .digest();
    return this.store(tx, license, formatKey(entropy));
  }

  issueRandom(tx: Transaction, license: Owner, { handedOver = false } = {}): Promise<LicenseKey> {
    return this.store(tx, license, formatKey(randomBytes(16)), handedOver);
  }

  /** The old key is kept so that its verdict can say it was replaced. */
  async replace(tx: Transaction, license: Owner): Promise<LicenseKey> {
    await tx.licenseKey.updateMany({
      where: { licenseId: license.id, replacedAt: null },
      data: { replacedAt: this.clock.now() },
    });
    return this.issueRandom(tx, license);
  }

  current(tx: Transaction, licenseId: string): Promise<LicenseKey> {
    return tx.licenseKey.findFirstOrThrow({ where: { licenseId, replacedAt: null } });
  }

  async markSent(tx: Transaction, keyIds: string[]): Promise<void> {
    await tx.licenseKey.updateMany({
      where: { id: { in: keyIds }, sentAt: null },
      data: { sentAt: this.clock.now() },
    });
  }

  reveal(key: LicenseKey): string {
    return this.vault.open(key.ciphertext, key.id);
  }

  hash(typed: string): string {
    return this.digest(canonicalKey(typed));
  }

  /** Enough for a buyer to recognise, and for support to search by. */
  masked(key: LicenseKey): string {
    return this.reveal(key).replace(/[^-](?=.{5})/g, '•');
  }

  tailHash(typed: string): string {
    return this.digest(`tail ${canonicalKey(typed).slice(-5)}`);
  }

  /** A keyed hash, for anything that must be recognised again and never read back. */
  digest(text: string): string {
    return createHmac('sha256', this.accounts.keyLookupSecret).update(text).digest('base64url');
  }

  private store(
    tx: Transaction,
    { id: licenseId, accountId, productId }: Owner,
    key: string,
    handedOver = false,
  ): Promise<LicenseKey> {
    const id = newId('key');
    return tx.licenseKey.create({
      data: {
        id,
        accountId,
        licenseId,
        productId,
        hash: this.hash(key),
        tailHash: this.tailHash(key),
        handedOver,
        sentAt: handedOver ? this.clock.now() : null,
        ciphertext: this.vault.seal(key, id),
        createdAt: this.clock.now(),
      },
    });
  }
}
