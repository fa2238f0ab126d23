import { v7 } from 'uuid';

/** An id that says what it names and sorts by creation, so it also serves as a list's cursor. */
export function newId(prefix: string): string {
  return `${prefix}_${v7().replaceAll('-', '')}`;
}
