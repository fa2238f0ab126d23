import { EventEmitter } from 'node:events';
import { setImmediate as nextTurnOfEventLoop } from 'node:timers/promises';
import type { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { FromServer, isInTransaction, queryMessage, splitMessages, typeOf } from './wire-protocol.js';

export interface Reply {
  bytes: Buffer;
  inTransaction: boolean;
}

/** PGlite's only session, lent to one connection at a time, in the order that they ask. */
export class SharedSession extends EventEmitter<{ notification: [Buffer] }> {
  private lastTurn: Promise<void> = Promise.resolve();
  private schema: string | undefined;

  constructor(private readonly pglite: PGlite) {
    super();
    this.setMaxListeners(0);
  }

  /** Waits for the session, and returns the function that gives it back. */
  async borrow(): Promise<() => void> {
    const previousTurn = this.lastTurn;
    let giveBack!: () => void;
    this.lastTurn = new Promise((resolve) => (giveBack = resolve));
    await previousTurn;
    return giveBack;
  }

  /** Only the borrower may call this. `request` ends with a Query or a Sync. */
  async exchange(schema: string, request: Buffer): Promise<Reply> {
    // PGlite computes on this thread. Without a pause, a run of queries would starve timers and sockets.
    await nextTurnOfEventLoop();
    if (schema !== this.schema) {
      await this.send(queryMessage(`SET search_path TO ${pg.escapeIdentifier(schema)}`));
      this.schema = schema;
    }

    const answer: Buffer[] = [];
    let ready: Buffer | undefined;
    for (const message of await this.send(request)) {
      const type = typeOf(message);
      // The session cannot tell which connection said LISTEN, so all of them hear.
      if (type === FromServer.notification) this.emit('notification', message);
      // After an error PGlite says that it is ready twice, and pg would take the second for its next query's.
      else if (type === FromServer.readyForQuery) ready = message;
      else answer.push(message);
    }
    if (!ready) throw new Error('The embedded database did not finish its answer');
    return { bytes: Buffer.concat([...answer, ready]), inTransaction: isInTransaction(ready) };
  }

  private async send(request: Buffer): Promise<Buffer[]> {
    const chunks: Buffer[] = [];
    // Each chunk is a view of memory that PGlite reuses, so it is copied.
    await this.pglite.execProtocolRawStream(request, {
      onRawData: (chunk) => void chunks.push(Buffer.from(chunk)),
    });
    return splitMessages(Buffer.concat(chunks)).messages;
  }
}
