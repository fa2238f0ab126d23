import { failureReason } from './failure-reason.js';

/** Text from outside as one line that PostgreSQL can store and index. */
export function storable(text: string, limit = 500): string {
  return text
    .slice(0, limit)
    .replace(/\p{Surrogate}/gu, '\uFFFD')
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')
    .trim();
}

/** The form in which email addresses are compared. */
export function emailKey(email: string): string;
export function emailKey(email: string | null): string | null;
export function emailKey(email: string | null): string | null {
  return email === null ? null : email.trim().toLowerCase();
}

/** One mailbox and nothing else: no list, display name or line break. */
export const EMAIL_ADDRESS =
  /^[^\s\p{C}@,;:<>()[\]"\\]+@[^\s\p{C}@,;:<>()[\]"\\.]+(\.[^\s\p{C}@,;:<>()[\]"\\.]+)*$/u;

export function errorText(error: unknown): string {
  return storable(failureReason(error), 1000);
}
