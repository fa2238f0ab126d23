import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Connections } from '../accounts/connections.js';
import { Mailer } from '../deliveries/mailer.js';
import { iso } from '../platform/clock.js';
import { Config } from '../platform/config/config.js';
import { type Connection, Database } from '../platform/database/database.js';
import { errorText } from '../platform/text.js';
import { JobQueue } from '../platform/work/job-queue.js';
import type { Check, Diagnosis, PriceOnSale } from '../providers/provider.js';
import { Providers } from '../providers/providers.js';

export const reportView = z
  .object({
    ok: z.boolean(),
    checks: z.array(z.object({ name: z.string(), ok: z.boolean(), detail: z.string() })),
    unmappedPrices: z.array(z.object({ id: z.string(), description: z.string() })),
    webhookUrl: z.string(),
    requiredEvents: z.array(z.string()),
  })
  .meta({ id: 'DoctorReport' });
export type Report = z.output<typeof reportView>;

/** Tries each thing that the server depends on, for real. */
@Injectable()
export class Doctor {
  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly mailer: Mailer,
    private readonly connections: Connections,
    private readonly providers: Providers,
    private readonly config: Config,
  ) {}

  async examine(accountId: string): Promise<Report> {
    const { redisUrl, mail, publicUrl } = this.config;
    const webhookUrl = `${publicUrl}/webhooks/stripe`;
    const checks = await Promise.all([
      attempt(
        'Database',
        this.database.postgres.embedded ? 'embedded' : 'PostgreSQL',
        () => this.database.$queryRaw`SELECT 1`,
      ),
      attempt('Queue', redisUrl ? 'Redis' : 'on the database', () => this.queue.ping()),
      attempt('SMTP', `${mail?.url.host} is ready, sending as ${mail?.from.address}`, () =>
        this.mailer.verify(),
      ),
    ]);
    const report = { checks, webhookUrl, unmappedPrices: [], requiredEvents: [] };
    if (!checks[0].ok) return { ...report, ok: false };

    const [connection] = await this.connections.current(accountId);
    if (!connection) {
      const detail =
        'Not connected. Connect it in the console, or set STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET.';
      return { ...report, ok: false, checks: [...checks, { name: 'Stripe', ok: false, detail }] };
    }
    const stripe = await this.diagnose(connection, webhookUrl);
    const all = [...checks, modeOf(connection), ...stripe.checks];
    return {
      ok: all.every((check) => check.ok),
      checks: all,
      unmappedPrices: await this.unmapped(accountId, stripe.prices),
      webhookUrl,
      requiredEvents: this.providers.named(connection.provider).requiredEvents,
    };
  }

  private diagnose(connection: Connection, webhookUrl: string): Promise<Diagnosis> {
    return this.providers
      .client(connection)
      .diagnose([webhookUrl, `${webhookUrl}/${connection.id}`])
      .catch((error: unknown) => ({
        checks: [{ name: 'Stripe: API', ok: false, detail: errorText(error) }],
        prices: [],
      }));
  }

  private async unmapped(accountId: string, prices: PriceOnSale[]): Promise<PriceOnSale[]> {
    const plans = await this.database.plan.findMany({
      where: { accountId, archivedAt: null, product: { archivedAt: null } },
    });
    const unlicensed = await this.database.unlicensedPrice.findMany({ where: { accountId } });
    const placed = new Set([...plans.flatMap((plan) => plan.prices), ...unlicensed.map((row) => row.price)]);
    return prices.filter(({ id }) => !placed.has(id));
  }
}

function modeOf({ livemode, startedAt }: Connection): Check {
  return {
    name: 'Stripe: mode',
    ok: true,
    detail: `${livemode ? 'live' : 'test'}; issuing for orders paid since ${iso(startedAt)}`,
  };
}

function attempt(name: string, detail: string, probe: () => Promise<unknown>): Promise<Check> {
  return probe().then(
    () => ({ name, ok: true, detail }),
    (error: unknown) => ({ name, ok: false, detail: errorText(error) }),
  );
}
