const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

// A date is not broken over two lines.
export const day = (time: string): string => DAY.format(new Date(time)).replaceAll(' ', '\u00a0');
export const moment = (time: string): string => MOMENT.format(new Date(time));

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}

/** Joins those of the facts that apply. */
export function facts(...parts: (string | false | 0 | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
