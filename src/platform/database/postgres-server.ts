import type { Socket } from 'node:net';
import pg from 'pg';
import { failureReason } from '../failure-reason.js';
import { StartError } from '../start-error.js';
import type { Migrate, PoolSource } from './postgres.js';

/** Each BullMQ lane holds one connection for LISTEN, so this must stay well above the number of lanes. */
const POOL_SIZE = 22;
const CONNECT_TIMEOUT_MS = 5_000;
const SILENCE_TIMEOUT_MS = 20_000;

export async function connectToServer(databaseUrl: string, migrate: Migrate): Promise<PoolSource> {
  const config: pg.ClientConfig = {
    connectionString: databaseUrl,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    fallback_application_name: 'keyonce',
  };
  await migrateAlone(config, migrate);

  const sockets = new Set<Socket>();
  async function prepareSession(client: pg.ClientBase, schema: string): Promise<void> {
    const socket = (client as pg.Client).connection.stream as Socket;
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
    hangUpOnSilence(client, socket);
    await configureSession(client, schema);
  }

  return {
    createPool: (schema) =>
      new pg.Pool({
        ...config,
        max: POOL_SIZE,
        // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits this, whatever its type says
        onConnect: (client) => prepareSession(client, schema),
      }),
    close() {
      // A hung server never finishes the goodbye, and its sockets would keep the process alive.
      for (const socket of sockets) socket.destroy();
      return Promise.resolve();
    },
  };
}

/** On a connection of its own, because a migration may rightly be silent for a long time. */
async function migrateAlone(config: pg.ClientConfig, migrate: Migrate): Promise<void> {
  let client: pg.Client | undefined;
  try {
    client = new pg.Client(config);
    client.on('error', () => undefined); // The query in progress rejects too.
    await client.connect();
    await configureSession(client, 'public');
    await migrate(client);
  } catch (error) {
    if (error instanceof StartError) throw error;
    throw new StartError(
      `Cannot use the database at DATABASE_URL: ${failureReason(error)}. Check that PostgreSQL is running, ` +
        'and the host, port, user, password and database name in DATABASE_URL.',
    );
  } finally {
    await client?.end();
  }
}

/** By a query, because `?options=` in the URL would replace startup options. Prisma assumes UTC. */
async function configureSession(client: pg.ClientBase, schema: string): Promise<void> {
  await client.query(`SET TIME ZONE 'UTC'; SET search_path TO ${pg.escapeIdentifier(schema)}`);
}

/** pg's `query_timeout` keeps the connection, which could rejoin the pool inside a transaction. */
function hangUpOnSilence(client: pg.ClientBase, socket: Socket): void {
  socket.setTimeout(SILENCE_TIMEOUT_MS);
  socket.on('timeout', () => {
    if ('readyForQuery' in client && client.readyForQuery === false) {
      socket.destroy(new Error(`PostgreSQL did not answer within ${SILENCE_TIMEOUT_MS} ms`));
    }
  });
}
