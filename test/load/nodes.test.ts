import { Agent, request } from 'node:http';
import { Api } from '../harness/api.js';
import { createBackend, onRealServers } from '../harness/backend.js';
import { type ServerProcess, startServer } from '../harness/server-process.js';
import { Shop } from '../harness/shop.js';
import { newBuyer, Storefront } from '../harness/storefront.js';
import { until } from '../harness/until.js';

const onServers = onRealServers ? test : test.skip;

/** Calls `step` over and over in several loops, until the returned function is called. */
function keepBusy(loops: number, step: () => Promise<unknown>) {
  let busy = true;
  const running = Promise.all(
    Array.from({ length: loops }, async () => {
      while (busy) await step();
    }),
  );
  running.catch(() => (busy = false));
  return () => {
    busy = false;
    return running;
  };
}

onServers('under load, a change made on one node shows in the very next verdict on both', async () => {
  const shop = await Shop.open();
  const other = await shop.startNode();
  try {
    const offer = await shop.offer();
    const { key, licenseId } = await shop.buy(offer);
    const nodes = [shop.api, new Api(() => other.url)];
    const codeOn = async (node: Api) =>
      (await node.post('/v1/licenses/validate', { key, productId: offer.productId })).code;
    // The same key is always in some query in flight, which a late joiner must not share.
    const stop = keepBusy(16, () => Promise.all(nodes.map(codeOn)));

    for (let round = 0; round < 40; round++) {
      const [action, code] = round % 2 ? ['reinstate', 'valid'] : ['suspend', 'suspended'];
      await nodes[(round >> 1) % 2]!.post(`/v1/licenses/${licenseId}/${action}`);
      expect(await Promise.all(nodes.map(codeOn))).toEqual([code, code]);
    }
    await stop();
  } finally {
    await other.stop();
    await shop.close();
  }
});

onServers(
  'a rolling restart of separate API and worker processes answers every request and issues every order',
  async () => {
    const [store, backend] = [await Storefront.open(), await createBackend()];
    const start = (ROLE: string) => startServer({ ...store.env, ...backend.env, ROLE });
    const apis = await Promise.all([start('api'), start('api')]);
    const agent = new Agent({ keepAlive: true });
    let worker: ServerProcess | undefined;
    let stop = (): Promise<unknown> => Promise.resolve();
    try {
      store.url = apis[0].url;
      const { price, productId, planId } = await store.offer();
      const { key } = await store.api.post('/v1/licenses', { planId, email: 'first@example.com' });

      // A load balancer that drops a node only once it fails its readiness probe, and never retries.
      let inService = [...apis];
      let turn = 0;
      const post = (path: string, body: string, headers = {}) =>
        new Promise<number | undefined>((resolve, reject) => {
          const { url } = inService[turn++ % inService.length]!;
          request(url + path, { method: 'POST', agent, headers }, (response) =>
            response.resume().on('end', () => resolve(response.statusCode)),
          )
            .on('error', reject)
            .end(body);
        });
      const statuses = new Set<number | undefined>();
      const buyers: string[] = [];
      let ordersAllowed = 10;
      stop = keepBusy(8, async () => {
        statuses.add(await post('/v1/licenses/validate', JSON.stringify({ key, productId })));
        if (turn % 10 !== 0 || buyers.length >= ordersAllowed) return;
        const email = newBuyer();
        buyers.push(email);
        const event = JSON.stringify(store.stripe.checkout({ price, email }).events.at(-1));
        statuses.add(await post('/webhooks/stripe', event, { 'stripe-signature': store.stripe.sign(event) }));
      });

      await until(() => buyers.length === ordersAllowed);
      // An API process does no work, so nothing has been fetched or mailed yet.
      expect([store.stripe.requests, store.inbox.messages]).toEqual([[], []]);
      worker = await start('workers');
      expect((await fetch(`${worker.url}/v1/products`)).status).toBe(404);

      for (const old of apis.slice()) {
        const [api, nextWorker]: ServerProcess[] = await Promise.all([start('api'), start('workers')]);
        apis.push(api!);
        inService.push(api!);
        ordersAllowed += 25;
        const exits = Promise.all([old.kill('SIGTERM'), worker!.kill('SIGTERM')]);
        worker = nextWorker;
        await until(async () => (await fetch(`${old.url}/health/ready`)).status === 503);
        inService = inService.filter((node) => node !== old);
        expect(await exits).toEqual([0, 0]);
      }
      await stop();

      expect([...statuses]).toEqual([200]);
      await until(() => buyers.every((email) => store.keysOf(email).length > 0));
      expect(buyers.filter((email) => store.inbox.to(email).length !== 1)).toEqual([]);
    } finally {
      await stop().catch(() => undefined);
      agent.destroy();
      for (const node of [...apis, worker]) await node?.kill('SIGKILL');
      await store.close();
      await backend.dispose();
    }
  },
  180_000,
);
