import { Controller, Param, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Accounts } from '../accounts/accounts.js';
import { type Connection, Database } from '../platform/database/database.js';
import { Allow } from '../platform/http/access.js';
import { found, Problem } from '../platform/http/problem.js';
import { Answers } from '../platform/http/route.js';
import { Log } from '../platform/log.js';
import { Providers } from '../providers/providers.js';
import { PaymentEvents } from './payment-events.js';
import { WebhookTally } from './webhook-tally.js';

const receipt = z.object({ id: z.string(), duplicate: z.boolean() });
type Receipt = z.output<typeof receipt>;

@ApiTags('Webhooks')
@Allow('public')
@Controller('webhooks')
export class WebhooksController {
  constructor(
    private readonly database: Database,
    private readonly accounts: Accounts,
    private readonly providers: Providers,
    private readonly events: PaymentEvents,
    private readonly tally: WebhookTally,
    private readonly log: Log,
  ) {}

  @Post('stripe')
  @Answers(200, "Record a signed event for the default account's Stripe connection", receipt)
  async stripe(@Req() request: FastifyRequest): Promise<Receipt> {
    const accountId = this.accounts.defaultId;
    const connection = await this.database.connection
      .findFirst({ where: { accountId, provider: 'stripe', retiredAt: null }, orderBy: { id: 'asc' } })
      .catch((error: unknown) => this.countFailure(accountId, error));
    // Not a 4xx: the fault is ours, and Stripe should try again.
    if (!connection)
      throw new Problem(503, 'Stripe is not connected. Set STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET.');
    return this.receive(connection, request);
  }

  @Post(':provider/:connectionId')
  @Answers(200, 'Record a signed event for one connection', receipt)
  async connection(
    @Param('provider') provider: string,
    @Param('connectionId') id: string,
    @Req() request: FastifyRequest,
  ): Promise<Receipt> {
    return this.receive(
      found(await this.database.connection.findFirst({ where: { id, provider } }), 'connection'),
      request,
    );
  }

  private async receive(connection: Connection, request: FastifyRequest): Promise<Receipt> {
    const bytes = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
    try {
      const event = this.providers.readWebhook(connection, request.headers, bytes);
      const { id, duplicate } = await this.events.record(connection, event, bytes);
      this.tally.count(connection.accountId, duplicate ? 'duplicate' : 'accepted');
      this.log.info('webhook recorded', {
        requestId: request.id,
        eventId: event.eventId,
        type: event.type,
        duplicate,
      });
      return { id, duplicate };
    } catch (error) {
      return this.countFailure(connection.accountId, error);
    }
  }

  private countFailure(accountId: string, error: unknown): never {
    this.tally.count(accountId, error instanceof Problem ? 'rejected' : 'failed');
    throw error;
  }
}
