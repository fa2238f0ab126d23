import { Controller, Get } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Caller, type Staff } from '../accounts/staff.js';
import { Database } from '../platform/database/database.js';
import { Allow } from '../platform/http/access.js';
import { Answers } from '../platform/http/route.js';
import { DailyCounts, DAYS, dayView } from './daily-counts.js';

const overviewView = z
  .object({
    days: z.array(dayView),
    setup: z.object({
      connection: z.boolean(),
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
    private readonly dailyCounts: DailyCounts,
  ) {}

  @Get()
  @Answers(200, `Count the last ${DAYS} days, in UTC, and say how far the set-up has got`, overviewView)
  async read(@Caller() { accountId }: Staff): Promise<Overview> {
    const [setup] = await this.database.$queryRaw<[Overview['setup']]>`
      SELECT EXISTS (SELECT FROM "Connection" WHERE "accountId" = a.id AND "retiredAt" IS NULL) AS connection,
        EXISTS (SELECT FROM "Plan" WHERE "accountId" = a.id AND "archivedAt" IS NULL AND prices <> '{}') AS plan,
        "mailTestedAt" IS NOT NULL OR EXISTS (SELECT FROM "Delivery" WHERE "accountId" = a.id AND kind = 'key' AND status = 'sent') AS email,
        EXISTS (SELECT FROM "Activation" WHERE "accountId" = a.id) AS app
      FROM "Account" a WHERE id = ${accountId}`;
    return { days: await this.dailyCounts.of(accountId), setup };
  }
}
