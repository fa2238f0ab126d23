import { inspect } from 'node:util';
import { openPostgres, type Postgres } from '../../src/platform/database/postgres.js';
import { openBullQueue } from '../../src/platform/work/bull-queue.js';
import type { JobQueue } from '../../src/platform/work/job-queue.js';
import { onRealServers } from '../harness/backend.js';
import { type OwnRedis, type OwnServer, startOwnPostgres, startOwnRedis } from '../harness/own-servers.js';
import { startProgram } from '../harness/server-process.js';
import { until } from '../harness/until.js';

// These start servers of their own, so they run only where PostgreSQL and Redis are known to be installed.
(onRealServers ? describe : describe.skip)('on servers that fail', () => {
  let server: OwnServer;
  let redis: OwnRedis;
  let postgres: Postgres;
  let queues: JobQueue[];
  let errors: Error[];
  let ran: string[];

  const onError = (error: Error) => void errors.push(error);
  const job = (name: string) => ({ id: name, workId: name });
  const record = (workId: string) => Promise.resolve(void ran.push(workId));
  const connect = (databaseUrl = server.url) => openPostgres({ databaseUrl, dataDir: 'unused', onError });

  async function openQueue(redisUrl?: string, prefix = 'test'): Promise<JobQueue> {
    const queue = await openBullQueue({ redisUrl, postgres, prefix, onError });
    queues.push(queue);
    return queue;
  }

  /** Adds a job until it has run, as the relay would. */
  async function expectToRun(queue: JobQueue, name: string): Promise<void> {
    await until(() => queue.add('mail', [job(name)]).then(() => ran.includes(name)));
    expect(ran).toContain(name);
  }

  beforeAll(async () => {
    [server, redis] = await Promise.all([startOwnPostgres(), startOwnRedis()]);
  });

  beforeEach(async () => {
    [queues, errors, ran] = [[], [], []];
    await Promise.all([server.start(), redis.restart()]);
  });

  afterEach(async () => {
    for (const queue of queues) await queue.close();
  });

  afterAll(() => Promise.all([server.dispose(), redis.dispose()]));

  test('nodes that start together on an empty database migrate it once', async () => {
    const nodes = await Promise.all([connect(), connect(), connect()]);
    await Promise.all(nodes.map((node) => node.close()));

    expect(await server.dump()).toContain('_prisma_migrations');
  });

  test('a wrong PostgreSQL password stops the start without being shown', async () => {
    const opening = connect(server.url.replace(/:\w+@/, ':hunter2@'));

    await expect(opening).rejects.toThrow(/DATABASE_URL: password authentication failed/);
    await expect(opening).rejects.not.toThrow('hunter2');
  });

  describe('with an open database', () => {
    beforeEach(async () => {
      postgres = await connect();
    });

    afterEach(async () => {
      for (const queue of queues) await queue.close();
      await postgres.close();
    });

    test('idle and checked-out connections survive a PostgreSQL restart', async () => {
      const held = await postgres.pool.connect();
      await postgres.pool.query('SELECT 1');

      await server.stop();
      await expect(held.query('SELECT 1')).rejects.toThrow();
      held.release();
      await expect(postgres.pool.query('SELECT 1')).rejects.toThrow();
      await server.start();

      expect((await postgres.pool.query('SHOW TimeZone')).rows).toEqual([{ TimeZone: 'UTC' }]);
      expect(inspect(errors, { depth: 10 })).not.toContain(new URL(server.url).password);
    });

    test('a query to a hung PostgreSQL fails', async () => {
      const client = await postgres.pool.connect();
      const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
      process.kill(rows[0]!.pid, 'SIGSTOP');
      try {
        await expect(client.query('SELECT 1')).rejects.toThrow('did not answer');
      } finally {
        process.kill(rows[0]!.pid, 'SIGCONT');
        client.release();
      }
    });

    test('workers on PostgreSQL begin when it appears, and carry on after it restarts', async () => {
      const queue = await openQueue();
      await server.stop();
      queue.consume('mail', 2, record);
      await expect(queue.add('mail', [job('lost')])).rejects.toThrow();

      await server.start();
      await expectToRun(queue, 'first');
      await server.restart();
      await expectToRun(queue, 'second');
    });

    test('workers on Redis begin when it appears, and carry on after a restart and a flush', async () => {
      await redis.stop();
      const queue = await openQueue(redis.url);
      queue.consume('mail', 2, record);
      await expect(queue.add('mail', [job('lost')])).rejects.toThrow('REDIS_URL');
      await expect(queue.ping()).rejects.toThrow('REDIS_URL');

      await redis.start();
      await expectToRun(queue, 'first');
      await redis.restart();
      await expectToRun(queue, 'second');
      await redis.flush();
      await expectToRun(queue, 'third');

      const messages = errors.map((error) => error.message);
      expect(messages).toEqual([...new Set(messages)]);
    });

    test('adding to a hung Redis fails, and works again when it wakes', async () => {
      const queue = await openQueue(redis.url);
      queue.consume('mail', 2, record);
      await expectToRun(queue, 'before');

      redis.freeze();
      await expect(queue.add('mail', [job('during')])).rejects.toThrow('did not answer');
      redis.thaw();

      await expectToRun(queue, 'after');
    });

    test('a wrong Redis password stops the start, naming the variable', async () => {
      await expect(openQueue(redis.url.replace(/:\w+@/, ':hunter2@'))).rejects.toThrow(
        /password in REDIS_URL/,
      );
      expect(inspect(errors, { depth: 10 })).not.toContain('hunter2');
    });

    test('installations that share a Redis keep their jobs apart', async () => {
      const [ours, theirs] = await Promise.all([openQueue(redis.url), openQueue(redis.url, 'other')]);
      await theirs.add('mail', [job('their-job')]);

      ours.consume('mail', 1, record);
      await expectToRun(ours, 'our-job');

      expect(ran).not.toContain('their-job');
      expect(await redis.dump()).toContain('their-job');
    });
  });

  test.each([
    ['Redis is down', true, () => redis.stop()],
    ['Redis is hung', true, () => Promise.resolve(redis.freeze())],
    ['PostgreSQL, holding the queue, is down', false, () => server.stop()],
  ])('a process with a job in hand ends cleanly while %s', async (_case, onRedis, fail) => {
    const env = { DATABASE_URL: server.url, REDIS_URL: onRedis ? redis.url : '' };
    const holder = await startProgram('test/platform/programs/hold-job.ts', ['test'], env);
    await holder.waitFor(() => holder.output().includes('holding'));

    await fail();

    const code = await holder.kill('SIGTERM');
    expect(code === 0 ? code : holder.output()).toBe(0);
  });
});
