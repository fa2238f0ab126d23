import { Injectable } from '@nestjs/common';
import { WebhookTally } from '../payment-events/webhook-tally.js';
import { Clock, iso } from '../platform/clock.js';
import { Config } from '../platform/config/config.js';
import { Database, type Prisma, sql } from '../platform/database/database.js';
import { type Page, type PageQuery, toPage } from '../platform/http/page.js';
import { reconciliationOverdue, webhookFailures } from './checks/intake.js';
import { duplicateLicense, licenseWithoutPayment, paidOrderWithoutLicense } from './checks/invariants.js';
import { keyNotSent, subscriptionNotFound } from './checks/licenses.js';
import { unmappedPrice, unmatchedRenewal } from './checks/orders.js';
import { webhookNotDelivered } from './checks/outgoing-webhooks.js';
import { mailNotConfigured, wrongMode } from './checks/setup.js';
import { stuckWork } from './checks/work.js';
import type { Finding, FindingCheck, Row } from './finding.js';
import { Suspects } from './suspects.js';

/** Causes come before their symptoms. */
const CHECKS: FindingCheck[] = [
  mailNotConfigured,
  wrongMode,
  webhookFailures,
  reconciliationOverdue,
  duplicateLicense,
  licenseWithoutPayment,
  unmappedPrice,
  unmatchedRenewal,
  paidOrderWithoutLicense,
  subscriptionNotFound,
  keyNotSent,
  webhookNotDelivered,
  stuckWork,
];

export const FINDING_KINDS = CHECKS.map((check) => check.kind);

@Injectable()
export class Findings {
  constructor(
    private readonly database: Database,
    private readonly suspects: Suspects,
    private readonly tally: WebhookTally,
    private readonly config: Config,
    private readonly clock: Clock,
  ) {}

  async list(
    accountId: string,
    page: PageQuery & { kind?: string; quick?: boolean },
  ): Promise<Page<Finding>> {
    await this.tally.flush();
    // A finding's id, and so the cursor, is `kind:subject`.
    const start = Math.max(
      CHECKS.findIndex(({ kind }) => page.cursor?.startsWith(`${kind}:`)),
      0,
    );
    const findings: Finding[] = [];
    for (const check of CHECKS.slice(start).filter(({ kind }) => kind === (page.kind ?? kind))) {
      const prefix = `${check.kind}:`;
      const after = page.cursor?.startsWith(prefix) ? page.cursor.slice(prefix.length) : '';
      const query = await this.query(check, accountId, page.quick);
      const rows = await this.database.$queryRaw<Row[]>`
        SELECT * FROM (${query}) found
        WHERE subject > ${after} ORDER BY subject LIMIT ${page.limit + 1 - findings.length}`;
      findings.push(
        ...rows.map((row) => ({
          id: prefix + row.subject,
          kind: check.kind,
          since: iso(row.since),
          ...check.describe(row),
        })),
      );
      if (findings.length > page.limit) break;
    }
    return toPage(findings, page, (finding) => finding);
  }

  private async query(check: FindingCheck, accountId: string, quick = false): Promise<Prisma.Sql> {
    const scope = { accountId, now: this.clock.now(), config: this.config, among: () => sql`true` };
    if (!check.sweeps) return check.query(scope);
    const ids = await this.suspects[quick ? 'likely' : 'all'](check, check.sweeps, scope);
    return check.query({ ...scope, among: (id) => sql`${id} = ANY(${ids})` });
  }
}
