/** One email's kind, with the values that its template needs. */
export type Message =
  | { kind: 'key' }
  | { kind: 'payment_problem'; until: string | null }
  | { kind: 'access_ended'; reason: string };

export type MessageKind = Message['kind'];
