import { Injectable } from '@nestjs/common';
import { Keys } from '../keys/keys.js';
import { SECOND } from '../platform/clock.js';
import { Database } from '../platform/database/database.js';
import { databaseUnavailable } from '../platform/http/problem.filter.js';
import { Log } from '../platform/log.js';
import { Gatherer } from './gatherer.js';
import type { KeyRecord } from './verdict.js';

interface Question {
  hash: string;
  productId: string;
}

// Straight to the driver: Prisma's own work would cost several times this query.
const SQL = `
  SELECT asked.n::int AS n, l.id, l."productId", l.timeline, k."replacedAt" IS NOT NULL AS replaced,
    l."testMode" AND EXISTS (
      SELECT FROM "Connection" c WHERE c."accountId" = l."accountId" AND c.livemode
    ) AS "leftFromTesting"
  FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS asked(hash, product, n)
  JOIN "LicenseKey" k ON k.hash = asked.hash AND k."productId" = asked.product
  JOIN "License" l ON l.id = k."licenseId"`;

@Injectable()
export class KeyLookup {
  private readonly gatherer = new Gatherer((questions: Question[]) => this.query(questions), {
    queries: 2,
    questionsEach: 500,
  });

  constructor(
    private readonly database: Database,
    private readonly keys: Keys,
    private readonly log: Log,
  ) {}

  find(key: string, productId: string): Promise<KeyRecord | undefined> {
    return this.gatherer.ask({ hash: this.keys.hash(key), productId });
  }

  private async query(questions: Question[]): Promise<(KeyRecord | undefined)[]> {
    const values = [questions.map(({ hash }) => hash), questions.map(({ productId }) => productId)];
    const query = { text: SQL, values, query_timeout: 5 * SECOND };
    try {
      const { rows } = await this.database.postgres.pool.query<KeyRecord & { n: number }>(query);
      const records: (KeyRecord | undefined)[] = [];
      for (const row of rows) records[row.n - 1] = row;
      return records;
    } catch (error) {
      // Whatever the cause, "cannot answer" must never look like a refusal.
      this.log.error('key lookup failed', { error });
      throw databaseUnavailable();
    }
  }
}
