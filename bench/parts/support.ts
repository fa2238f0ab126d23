import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { median, outcome, table, times, whole } from '../report/tables.js';
import { fingerprintOf, keyOf } from '../seeding/buyers.js';
import type { Shop } from '../seeding/shops.js';
import { type Keyonce, startKeyonce } from '../servers/keyonce.js';
import { countRows, query } from '../servers/postgres.js';
import { startStorefront } from '../servers/storefront.js';
import type { Stage } from './part.js';
import { type Buyer, type Question, QUESTIONS } from './support-questions.js';

const TARGET = 2;
const WARM_UPS = 3;
const ASKS_A_ROUND = 5;

interface Desk {
  keyonce: Keyonce;
  title: string;
  /** A different one for each ask, so that no answer is already in a cache. */
  buyers: Buyer[];
}

export async function support({ options, shops, cluster, print }: Stage): Promise<void> {
  const { env } = await startStorefront();
  const asks = WARM_UPS + ASKS_A_ROUND * options.rounds;
  const questions = Object.entries(QUESTIONS);
  async function open(shop: Shop): Promise<Desk> {
    const databaseUrl = cluster.urlOf(shop.database);
    const events = await countRows(databaseUrl, '"PaymentEvent"');
    return {
      title: `${whole(shop.licenses)} licenses, ${whole(events)} events`,
      buyers: await randomBuyers(databaseUrl, shop, asks * questions.length),
      keyonce: await startKeyonce({
        name: `support-${shop.database}`,
        storage: { databaseUrl },
        env,
        profile: options.profile,
      }),
    };
  }
  const desks = [await open(shops.small), await open(shops.large)] as const;

  const rows: string[][] = [];
  const failures: unknown[] = [];
  for (const [name, question] of questions) {
    try {
      const [small, large] = await timeInTurn(desks, question, asks, options.seconds);
      const ratio = median(large) / median(small);
      rows.push([
        name,
        describe(small),
        describe(large),
        String(large.length),
        times(ratio),
        outcome(ratio <= TARGET),
      ]);
    } catch (error) {
      // The other rows are still worth having.
      rows.push([name, '', '', '', '', '**failed**']);
      failures.push(new Error(`${name} failed.`, { cause: error }));
    }
  }
  print(
    table(
      [
        'Median (fastest to slowest), ms',
        ...desks.map(({ title }) => title),
        'Asks',
        'Ratio',
        `At most ${TARGET}×`,
      ],
      rows,
    ),
  );
  if (failures.length > 0) throw new AggregateError(failures, 'Some answers were wrong.');
}

/** One request at a time. A slow question is asked fewer times, so that it cannot take the whole run. */
async function timeInTurn(
  desks: readonly [Desk, Desk],
  question: Question,
  asks: number,
  seconds: number,
): Promise<[number[], number[]]> {
  const deadline = performance.now() + seconds * 1000;
  const [small, large]: [number[], number[]] = [[], []];
  while (large.length < 2 || (large.length < asks && performance.now() < deadline)) {
    small.push(await time(desks[0], question));
    large.push(await time(desks[1], question));
  }
  const warmUps = Math.min(WARM_UPS, Math.floor(large.length / 2));
  return [small.slice(warmUps), large.slice(warmUps)];
}

async function time({ keyonce, buyers }: Desk, question: Question): Promise<number> {
  const buyer = buyers.pop();
  assert(buyer, 'No buyer is left to ask about.');
  const began = performance.now();
  await keyonce.server.measured(() => question(keyonce.api, buyer));
  return performance.now() - began;
}

function describe(milliseconds: number[]): string {
  return `${median(milliseconds).toFixed(1)} (${Math.min(...milliseconds).toFixed(1)} to ${Math.max(...milliseconds).toFixed(1)})`;
}

async function randomBuyers(databaseUrl: string, { licenses }: Shop, count: number): Promise<Buyer[]> {
  const numbers = Array.from({ length: count }, () => randomInt(licenses));
  return query<Buyer>(
    databaseUrl,
    `SELECT l.id AS "licenseId", o.id AS "orderId", o."providerOrderId", l.email, l.name, asked.key
     FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS asked(fingerprint, key, place)
     JOIN "Activation" a USING (fingerprint) JOIN "License" l ON l.id = a."licenseId" JOIN "Order" o ON o.id = l."orderId"
     ORDER BY place`,
    [numbers.map(fingerprintOf), numbers.map(keyOf)],
  );
}
