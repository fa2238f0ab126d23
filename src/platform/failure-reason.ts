/** The code of a system or driver error, such as `ENOENT`. */
export function failureCode(error: unknown): unknown {
  return typeof error === 'object' && error !== null && 'code' in error ? error.code : undefined;
}

/** An error's words alone. Drivers hang their connection and its password on the error object. */
export function failureReason(error: unknown): string {
  const message = typeof error === 'object' && error !== null && 'message' in error ? error.message : error;
  // A host with several addresses fails with an AggregateError, whose message is empty.
  return String(message || failureCode(error));
}
