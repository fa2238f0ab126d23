import { failureCode, failureReason } from '../failure-reason.js';

// Prisma's codes for a server that is unreachable, slow or out of connections.
const PRISMA_CODES = /^(P100[128]|P101[07]|P202[48]|P203[47])$/;
// Socket errors, and PostgreSQL's classes for connection, resource and operator trouble.
const DRIVER_CODES = /^(E[A-Z_]{3,}|08...|53...|57...)$/;
const DRIVER_MESSAGES =
  /connection terminated|terminating connection|timeout|PostgreSQL did not answer|not queryable|database system is|can't reach database|closed the connection/i;

/** Whether an error means "the database cannot answer now" rather than a fault of ours. */
export function isDatabaseUnavailable(error: unknown): boolean {
  const code = String(failureCode(error));
  return PRISMA_CODES.test(code) || DRIVER_CODES.test(code) || DRIVER_MESSAGES.test(failureReason(error));
}
