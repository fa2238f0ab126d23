import { Body, Controller, Get, Put } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Connections } from '../accounts/connections.js';
import { Caller, type Staff } from '../accounts/staff.js';
import { Audit } from '../audit/audit.js';
import { iso } from '../platform/clock.js';
import { Config } from '../platform/config/config.js';
import { isLiveKey, stripeKeyField, webhookSecretField } from '../platform/config/stripe-fields.js';
import { Allow } from '../platform/http/access.js';
import { timeField } from '../platform/http/fields.js';
import { Problem } from '../platform/http/problem.js';
import { Answers } from '../platform/http/route.js';
import { Backlog } from '../platform/work/backlog.js';
import { asProblem, Providers } from '../providers/providers.js';

const connectRequest = z.strictObject({ secretKey: stripeKeyField, webhookSecret: webhookSecretField });

const stripeView = z
  .object({
    connection: z.object({ id: z.string(), livemode: z.boolean(), startedAt: timeField }).nullable(),
    fromSettings: z.boolean().describe("Set by the server's STRIPE_SECRET_KEY, and so not changeable here."),
    webhookUrl: z.string(),
    requiredEvents: z.array(z.string()),
  })
  .meta({ id: 'StripeConnection' });
type StripeView = z.output<typeof stripeView>;

@ApiTags('Settings')
@ApiBearerAuth()
@Allow('owner')
@Controller('v1/connections/stripe')
export class ConnectionsController {
  constructor(
    private readonly connections: Connections,
    private readonly providers: Providers,
    private readonly backlog: Backlog,
    private readonly audit: Audit,
    private readonly config: Config,
  ) {}

  @Get()
  @Answers(200, 'Read the Stripe connection, without its secrets', stripeView)
  async read(@Caller() { accountId }: Staff): Promise<StripeView> {
    const [connection] = await this.connections.current(accountId);
    return {
      connection: connection
        ? { id: connection.id, livemode: connection.livemode, startedAt: iso(connection.startedAt) }
        : null,
      fromSettings: this.config.stripe !== undefined,
      webhookUrl: `${this.config.publicUrl}/webhooks/stripe`,
      requiredEvents: this.providers.named('stripe').requiredEvents,
    };
  }

  @Put()
  @Answers(200, "Connect Stripe, after trying the key's permissions", stripeView)
  async connect(
    @Caller() staff: Staff,
    @Body({ schema: connectRequest }) credentials: z.output<typeof connectRequest>,
  ): Promise<StripeView> {
    if (this.config.stripe)
      throw new Problem(
        409,
        "Stripe is connected by the server's STRIPE_SECRET_KEY. Change it there, or unset it.",
      );
    const livemode = isLiveKey(credentials.secretKey);
    const lacking = (
      await asProblem(this.providers.named('stripe').connect(credentials, livemode).tryReads())
    ).filter(({ ok }) => !ok);
    if (lacking.length > 0) throw new Problem(422, lacking.map(({ detail }) => detail).join(' '));

    await this.audit.act(staff, 'connection.save', { livemode }, async (tx) => {
      const connection = await this.connections.save(tx, staff.accountId, credentials, livemode);
      // Its first run only sets the time of the nightly one.
      await this.backlog.request(tx, 'reconcile', { accountId: staff.accountId, subjectId: connection.id });
      return connection;
    });
    return this.read(staff);
  }
}
