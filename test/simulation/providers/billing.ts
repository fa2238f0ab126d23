import type { Line, OfferName } from '../offers.js';

export interface Cart {
  email: string;
  lines: Line[];
  /** `debit` settles later, `declined` leaves a subscription incomplete, and `invoice` is sent to be paid. */
  payment: 'card' | 'debit' | 'declined' | 'invoice' | 'free' | 'trial' | 'abandoned';
  /** A checkout that also makes an invoice. */
  receipt?: boolean;
}

/** What can happen to one purchase at a provider that bills: checkouts, invoices and subscriptions. */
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
