import assert from 'node:assert/strict';
import { echoContender } from '../load/contenders.js';
import { keyRequests } from '../load/key-requests.js';
import { alternate, type Contender } from '../load/rounds.js';
import { webhookRequests } from '../load/webhook-requests.js';
import { CONNECTIONS, runWrk } from '../load/wrk.js';
import { atLeast, rateOf, ratesTable, targetsTable, whole } from '../report/tables.js';
import { countRows } from '../servers/postgres.js';
import { openLaunchDay } from './launch-day.js';
import type { Stage } from './part.js';

const SESSIONS = 5000;
/** Events are signed beforehand. A faster server would run out, and fail on the first duplicate. */
const MOST_A_SECOND = 15_000;

export async function webhooks(stage: Stage): Promise<void> {
  const { options, shops, print } = stage;
  const { keyonce, storefront, databaseUrl, price } = await openLaunchDay(stage, 'webhooks');
  const sessions = await storefront.ask('buy', price, Math.ceil(SESSIONS * Math.min(options.scale, 1)));
  const model = await storefront.ask('firstUnsent');
  assert(model);
  const checkouts = { model, sessions, webhookSecret: storefront.env.STRIPE_WEBHOOK_SECRET ?? '' };
  const eventsBefore = await countRows(databaseUrl, '"PaymentEvent"');

  let receipts: string[] = [];
  let bodyBytes = 0;
  const recording: Contender = {
    name: 'Keyonce, recording webhooks while its workers run',
    server: keyonce.server,
    async load(seconds) {
      const requests = webhookRequests(checkouts, MOST_A_SECOND * seconds);
      const round = await runWrk(keyonce.server, requests, ['"duplicate":false'], seconds);
      receipts = receipts.concat(round.bodies.map((body) => (JSON.parse(body) as { id: string }).id));
      bodyBytes = requests.bodyBytes;
      return round;
    },
    async checkSample() {
      const unsigned = await keyonce.api.call('POST', '/webhooks/stripe', model, {
        'stripe-signature': 't=1,v1=0',
      });
      assert.equal(unsigned.status, 400);
      const last = receipts.at(-1);
      if (!last) return;
      const { body, providerEventId } = await keyonce.api.get(`/v1/events/${last}`);
      assert.deepEqual([Buffer.byteLength(body), JSON.parse(body).id], [bodyBytes, providerEventId]);
    },
  };
  const results = await alternate(
    { echo: await echoContender(shops.small, keyRequests(shops.small)), recording },
    options,
  );
  print(ratesTable([results.echo, results.recording]));
  print(
    targetsTable([
      atLeast('Webhooks recorded, to the bare echo', rateOf(results.recording) / rateOf(results.echo), 0.05),
    ]),
  );

  const kept = await countRows(databaseUrl, '"PaymentEvent" WHERE id = ANY($1)', [receipts]);
  const added = (await countRows(databaseUrl, '"PaymentEvent"')) - eventsBefore;
  const located = await countRows(databaseUrl, `"PaymentEvent" WHERE id = ANY($1) AND outcome = 'matched'`, [
    receipts,
  ]);
  assert.equal(kept, receipts.length, 'A webhook got a 200 and has no row.');
  assert(added - kept <= CONNECTIONS * (options.rounds + 1), `${added} rows for ${kept} answers.`);
  print(
    `${whole(receipts.length)} events of ${whole(bodyBytes)} bytes got a 200, and ${whole(kept)} of them have their row. ` +
      `${whole(added - kept)} more were stored as wrk hung up. The workers had matched ${whole(located)} to orders by the end.`,
  );
}
