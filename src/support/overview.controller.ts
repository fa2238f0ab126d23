import { Controller, Get } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Caller, type Staff } from '../accounts/staff.js';
import { WebhookTally } from '../payment-events/webhook-tally.js';
import { Clock, DAY, iso } from '../platform/clock.js';
import { Database } from '../platform/database/database.js';
import { Allow } from '../platform/http/access.js';
import { Answers } from '../platform/http/route.js';

const DAYS = 30;

const counts = { licenses: 0, emailsSent: 0, emailsNotSent: 0, webhooksAccepted: 0, webhooksFailed: 0 };
const count = z.int();

const overviewView = z
  .object({
    days: z.array(
      z.object({
        day: z.iso.date(),
        licenses: count,
        emailsSent: count,
        emailsNotSent: count,
        webhooksAccepted: count,
        webhooksFailed: count,
      }),
    ),
    setup: z.object({
      stripe: z.boolean(),
      plan: z.boolean(),
      email: z.boolean(),
      app: z.boolean().describe('An app has activated a key.'),
    }),
  })
  .meta({ id: 'Overview' });
type Overview = z.output<typeof overviewView>;

@ApiTags('Support')
@ApiBearerAuth()
@Allow('viewer')
@Controller('v1/overview')
export class OverviewController {
  constructor(
    private readonly database: Database,
    private readonly tally: WebhookTally,
    private readonly clock: Clock,
  ) {}

  @Get()
  @Answers(200, `Count the last ${DAYS} days, in UTC, and say how far the set-up has got`, overviewView)
  async read(@Caller() { accountId }: Staff): Promise<Overview> {
    await this.tally.flush();
    const today = Math.floor(this.clock.now().getTime() / DAY) * DAY;
    const start = new Date(today - (DAYS - 1) * DAY);
    const rows = await this.database.$queryRaw<{ day: string; name: string; value: number }[]>`
      SELECT ("createdAt" AT TIME ZONE 'UTC')::date::text AS day, 'licenses' AS name, count(*)::int AS value
      FROM "License" WHERE "accountId" = ${accountId} AND "createdAt" >= ${start} GROUP BY 1
      UNION ALL
      SELECT ("createdAt" AT TIME ZONE 'UTC')::date::text, CASE status WHEN 'sent' THEN 'emailsSent' ELSE 'emailsNotSent' END, count(*)::int
      FROM "Delivery" WHERE "accountId" = ${accountId} AND "createdAt" >= ${start} AND status <> 'skipped' GROUP BY 1, 2
      UNION ALL
      SELECT ("from" AT TIME ZONE 'UTC')::date::text, name, sum(value)::int
      FROM "WebhookTally", LATERAL (VALUES ('webhooksAccepted', accepted), ('webhooksFailed', failed)) AS counted(name, value)
      WHERE "accountId" = ${accountId} AND "from" >= ${start} GROUP BY 1, 2`;
    const days = Array.from({ length: DAYS }, (_, index) => {
      const day = iso(start.getTime() + index * DAY).slice(0, 10);
      return {
        day,
        ...counts,
        ...Object.fromEntries(rows.filter((row) => row.day === day).map(({ name, value }) => [name, value])),
      };
    });

    const [setup] = await this.database.$queryRaw<[Overview['setup']]>`
      SELECT EXISTS (SELECT FROM "Connection" WHERE "accountId" = a.id) AS stripe,
        EXISTS (SELECT FROM "Plan" WHERE "accountId" = a.id AND "archivedAt" IS NULL AND prices <> '{}') AS plan,
        "mailTestedAt" IS NOT NULL OR EXISTS (SELECT FROM "Delivery" WHERE "accountId" = a.id AND kind = 'key' AND status = 'sent') AS email,
        EXISTS (SELECT FROM "Activation" WHERE "accountId" = a.id) AS app
      FROM "Account" a WHERE id = ${accountId}`;
    return { days, setup };
  }
}
