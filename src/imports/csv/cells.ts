import { canonicalKey } from '../../keys/key-format.js';
import { EMAIL_ADDRESS, storable } from '../../platform/text.js';
import { BadRow } from '../rows.js';

// Each reads one cell, or throws a `BadRow` that names its column.

const SHORTEST_KEY = 4;
const LONGEST_KEY = 500;

export function keyCell(text: string): string {
  if (!text) throw new BadRow('key is empty.');
  if (/^\d([.,]\d+)?E\+\d+$/i.test(text))
    throw new BadRow('key has been rounded into a number by a spreadsheet. Export it again, as text.');
  if (/[\p{Cc}]/u.test(text)) throw new BadRow('key holds a line break or a control character.');
  if (canonicalKey(decoded('key', text)).length < SHORTEST_KEY || text.length > LONGEST_KEY)
    throw new BadRow(`key should have from ${SHORTEST_KEY} to ${LONGEST_KEY} characters.`);
  return text;
}

export function emailCell(text: string): string {
  const address = (/<([^<>]+)>$/.exec(decoded('email', text))?.[1] ?? text).replace(/^mailto:/i, '');
  // It is not quoted: in a row whose cells have slipped, it could be the key.
  if (address.length > 254 || !EMAIL_ADDRESS.test(address))
    throw new BadRow('email should be one address, such as buyer@example.com.');
  return address;
}

export function nameCell(text: string): string | null {
  return storable(decoded('name', text), 200).normalize('NFC') || null;
}

/** As a spreadsheet may write it: 3, 3.0, 3,00 or 1,000. */
export function countCell(column: string, text: string, least: number): number {
  const plain =
    /^\d{1,3}([,' \u00A0\u202F]\d{3})+$/.test(text) && !/^\d+,000$/.test(text)
      ? text.replace(/\D/g, '')
      : text;
  if (/^\d{1,3}[.,]000$/.test(plain))
    throw new BadRow(
      `${column}: "${text}" is ambiguous: it could be thousands or decimals. Write only digits.`,
    );
  const count = /^\d+([.,]0+)?$/.test(plain) ? parseInt(plain) : NaN;
  if (count >= least && count <= 1_000_000) return count;
  throw new BadRow(`${column}: "${shown(text)}" should be a whole number from ${least} to 1000000.`);
}

export function flagCell(column: string, text: string): boolean | undefined {
  if (/^(1([.,]0+)?|true|yes|y)$/i.test(text)) return true;
  if (/^(0([.,]0+)?|false|no|n)$/i.test(text)) return false;
  if (text) throw new BadRow(`${column}: "${shown(text)}" should be 1 or 0.`);
  return undefined;
}

export function shown(text: string): string {
  return storable(text, 40);
}

function decoded(column: string, text: string): string {
  if (text.includes('\uFFFD'))
    throw new BadRow(`${column} has a character that is not UTF-8. Save the file as "CSV UTF-8".`);
  return text;
}
