import type { Scheduler } from '../faults/scheduler.js';
import type { FrozenClock } from '../frozen-clock.js';
import type { Line, OfferName } from '../offers.js';

export interface Webhook {
  /** Signed afresh for each attempt. */
  request(): { path: string; headers: Record<string, string>; body: string };
  underNewId(): Webhook;
}

export interface Cart {
  email: string;
  lines: Line[];
  /** `debit` settles later, `declined` leaves a subscription incomplete, and `invoice` is sent to be paid. */
  payment: 'card' | 'debit' | 'declined' | 'invoice' | 'free' | 'trial' | 'abandoned';
  /** A checkout that also makes an invoice. */
  receipt?: boolean;
}

/** What can happen to one purchase at the provider. */
export interface Sale {
  orderId: string;
  /** The order that one-time lines beside a subscription make. */
  besideOrderId: string | null;
  /** Names the newest payment, for a refund or a dispute. */
  latestPayment(): string;
  settleDebit(succeeds: boolean): void;
  payInvoice(): void;
  voidInvoice(): void;
  markOverdue(): void;
  refund(payment: string, amount: number, pending: boolean): void;
  settleLastRefund(payment: string, status: 'succeeded' | 'failed'): void;
  openDispute(payment: string, status: 'inquiry' | 'open'): void;
  moveDispute(payment: string, status: 'open' | 'won' | 'lost'): void;
  renew(outcome?: 'failed'): void;
  giveUpCollecting(): void;
  pause(): void;
  resume(): void;
  pauseCollection(paused: boolean): void;
  cancel(): void;
  cancelAt(time: number | 'period end' | null): void;
  changeLine(from: OfferName, to: Line, invoiceNow?: boolean): void;
  addLine(line: Line): void;
  removeLine(offer: OfferName): void;
  changeEmail(email: string): void;
  deleteCustomer(): void;
}

/** A provider's sandbox in the stories' terms. Nothing outside this folder knows which provider it is. */
export interface PaymentProvider {
  /** The settings that connect Keyonce to it. */
  env: Record<string, string>;
  prices: Record<OfferName, string>;
  sell(cart: Cart): Sale;
  /** Those that have arisen since the last call. */
  takeWebhooks(): Webhook[];
  close(): Promise<void>;
}

export type StartProvider = (options: {
  seed: number;
  livemode: boolean;
  clock: FrozenClock;
  /** Decides when the provider's API is slow or fails. */
  scheduler: Scheduler;
}) => Promise<PaymentProvider>;
