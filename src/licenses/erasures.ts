import { Injectable } from '@nestjs/common';
import { Keys } from '../keys/keys.js';
import type { Transaction } from '../platform/database/database.js';

/** Knows which addresses have been erased, without holding them. */
@Injectable()
export class Erasures {
  constructor(private readonly keys: Keys) {}

  /** When each of these addresses was last erased, for those that have been. */
  async times(tx: Transaction, accountId: string, emailKeys: string[]): Promise<Map<string, Date>> {
    const addresses = new Map(emailKeys.map((address) => [this.hash(accountId, address), address]));
    const rows = await tx.erasure.findMany({
      where: { accountId, emailHash: { in: [...addresses.keys()] } },
    });
    return new Map(rows.map(({ emailHash, at }) => [addresses.get(emailHash) ?? '', at]));
  }

  private hash(accountId: string, emailKey: string): string {
    return this.keys.digest(`erased ${accountId} ${emailKey}`);
  }
}
