import { CommandError } from './command-error.js';
import { table } from './terminal.js';

/** The one account or connection with this id or name. */
export function namedRow<Row extends { id: string; name: string | null }>(
  rows: Row[],
  noun: 'account' | 'connection',
  typed: string,
): Row {
  const wanted = typed.trim().toLowerCase();
  const byId = rows.filter(({ id }) => id.toLowerCase() === wanted);
  const matches = byId.length > 0 ? byId : rows.filter(({ name }) => name?.toLowerCase() === wanted);
  const [match] = matches;
  if (!match)
    throw new CommandError(`No ${noun} has the id or name "${typed}". List them with: keyonce ${noun}s`);
  if (matches.length === 1) return match;
  throw new CommandError(`${matches.length} ${noun}s are named "${typed}". Give the id of one:`, {
    json: matches,
    lines: table(matches.map(({ id, name }) => [id, name ?? ''])),
  });
}
