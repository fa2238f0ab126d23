import { type Code, refusal, type Status } from './status.js';
import { DAY, SECOND } from './time.js';
import { type Claims, provesLicense } from './token.js';

/** A verified token, and when it arrived by this machine's clock. */
export interface Answer {
  token: string;
  claims: Claims;
  receivedAt: number;
}

/** Wide enough for a clock that was set in the wrong time zone. */
const MOST_BEHIND = 2 * DAY;

/** What an answer means now, for the version released at `released`. The policy, in order of priority. */
export function judge(answer: Answer, released: number | undefined, now: number): Status {
  const { claims } = answer;
  const { license, renewUrl, exp } = claims;
  const refuse = (code: Code, message: string): Status => ({ ...refusal(code, message), license, renewUrl });

  if (!provesLicense(claims)) return refuse(claims.code, claims.message);

  // Only a signed time is a floor. The latest time seen locally may come from a clock that has since been mended.
  if (now < claims.iat * SECOND - MOST_BEHIND)
    return refuse(
      'clock_wrong',
      `This computer's clock says ${day(now)}, which is in the past. Correct the date and try again.`,
    );

  if (license?.updatesUntil && released !== undefined && released > Date.parse(license.updatesUntil))
    return refuse(
      'update_not_covered',
      `This license covers versions released up to ${day(license.updatesUntil)}. Renew it, or go back to one of those.`,
    );

  const keptForEver = fallsBack(claims, released);
  if (pastDeadline(answer, now) && !keptForEver) {
    const remedy = claims.airGapped ? 'Load a new license file' : 'Connect to the internet';
    return refuse(
      'offline_too_long',
      `This license needs to be confirmed again. ${remedy}, and check this computer's date.`,
    );
  }

  return {
    valid: true,
    code: claims.valid ? claims.code : 'valid',
    message: claims.valid ? claims.message : 'This license is valid.',
    license,
    renewUrl,
    offlineUntil: exp === undefined || keptForEver ? undefined : new Date(exp * SECOND).toISOString(),
  };
}

function pastDeadline({ claims, receivedAt }: Answer, now: number): boolean {
  if (claims.exp === undefined) return false;
  // A fast clock must not eat a short lease. One that has gone back since the answer came is no longer fast.
  const fastBy = now >= receivedAt ? Math.max(0, receivedAt - claims.iat * SECOND) : 0;
  return now - fastBy >= claims.exp * SECOND;
}

function fallsBack({ fallbackUntil }: Claims, released: number | undefined): boolean {
  return fallbackUntil !== undefined && released !== undefined && released <= Date.parse(fallbackUntil);
}

function day(time: number | string): string {
  return new Date(time).toISOString().slice(0, 10);
}
