import type { Mismatch } from './checks/mismatch.js';
import type { RemovalName } from './removals.js';
import { describeFailures } from './report.js';
import { Simulator } from './simulator.js';

let simulator: Simulator;
beforeAll(async () => {
  simulator = await Simulator.open(process.env.TEST_DATABASE_URL);
});
afterAll(() => simulator.close());

test('random histories under faults end as the model says', async () => {
  const outcome = await simulator.run(1, 10);
  expect(describeFailures(outcome)).toBe('');
  expect(outcome.totals['compared: histories after reconciliation']).toBe(10);
}, 120_000);

test('a seed takes the same steps each time', async () => {
  const first = await simulator.run(2, 2);
  expect(await simulator.run(2, 2)).toEqual(first);
}, 120_000);

// The first seed is known to show the fault. A change to the product's queries reshuffles every run, so more are tried.
// The constraints go last, because they stay dropped.
test.each<[RemovalName, Mismatch['kind'][], number]>([
  ['relay', ['license missing', 'key not mailed', 'wrong status'], 3],
  ['version-check', ['wrong status', 'wrong quantity', 'wrong seats'], 36],
  ['unique-constraints', ['license doubled', 'key mailed twice'], 7],
])(
  'without the %s, it finds a wrong outcome',
  async (removal, kinds, firstSeed) => {
    await simulator.remove(removal);
    const found: Mismatch['kind'][] = [];
    const shown = () => found.some((kind) => kinds.includes(kind));
    for (let seed = firstSeed; seed < firstSeed + 40 && !shown(); seed++)
      found.push(...(await simulator.run(seed, 3)).failures.map(({ kind }) => kind));
    expect(found).not.toContain('error');
    expect(shown()).toBe(true);
  },
  300_000,
);
