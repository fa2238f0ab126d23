import { hash } from 'node:crypto';
import { formatKey } from '../../src/keys/key-format.js';

// Buyers are numbered from 0, oldest first, and everything about one follows from that number.

const FIRST_NAMES = `Aarav Ada Ahmed Aiko Alex Amara Ana Andre Anna Ben Carlos Chen Chloe Daniel David Diego Elena
  Emma Erik Fatima Felix Grace Hana Hugo Ines Ivan Jack James Jin Jonas Julia Kai Karim Kofi Lars Laura Leila Liam
  Lucas Maria Marta Mei Mia Nadia Nina Noah Olga Omar Oscar Paul Priya Rosa Ryan Sam Sara Sofia Tom Vera Yuki Zoe`;
const SYLLABLES = `al an bar ber bro car chen da del do er fer gar gon ha hof ish jo ka kim ko lan le lin lo ma mar
  mil mo mu na ner ni ol pa per qui ra ri ro sa sch sen smi son ste ta ter to tz u va vic wa well wil ya yo za zu`;
const DOMAINS = `mail.example post.example inbox.example webmail.example studio.example works.example
  university.example design.example example.com example.org example.net`;

export function keyOf(n: number): string {
  return formatKey(hash('sha256', `key ${n}`, 'buffer'));
}

export function fingerprintOf(n: number): string {
  return hash('md5', `machine ${n}`);
}

export interface Calendar {
  firstMs: number;
  stepMs: number;
}

/** Three years of steady sales, up to an hour ago. */
export function calendarFor(count: number): Calendar {
  const hour = 3_600_000;
  const stepMs = Math.floor((3 * 365 * 24 * hour) / count);
  return { firstMs: Date.now() - hour - count * stepMs, stepMs };
}

/** The time at the start of an id, as in a UUIDv7. */
export function stampOf(n: number, { firstMs, stepMs }: Calendar): string {
  return (firstMs + n * stepMs).toString(16).padStart(12, '0');
}

/** Makes `seed_buyer`. It must agree with `stampOf` and `fingerprintOf`. */
export function buyersSql(count: number, { firstMs, stepMs }: Calendar): string {
  const pick = (list: string, salt: number): string => {
    const words = list.split(/\s+/);
    return `('{${words.join()}}'::text[])[1 + abs(hashint4extended(n, ${salt}) % ${words.length})]`;
  };
  return `
    CREATE UNLOGGED TABLE seed_buyer AS
    WITH person AS MATERIALIZED (
      SELECT n, ${firstMs} + n::bigint * ${stepMs} AS ms, ${pick(FIRST_NAMES, 1)} AS first,
        initcap(${pick(SYLLABLES, 2)} || ${pick(SYLLABLES, 3)} || ${pick(SYLLABLES, 4)}) AS last
      FROM generate_series(0, ${count - 1}) AS n)
    SELECT n, lpad(to_hex(ms), 12, '0') AS stamp, to_timestamp(ms / 1000.0) AS at, first || ' ' || last AS name,
      lower(first || '.' || last) || n % 1000 || '@' || ${pick(DOMAINS, 5)} AS email,
      md5('stripe ' || n) AS digest, md5('machine ' || n) AS fingerprint
    FROM person`;
}
