import { type Prisma, raw, type Transaction } from './database.js';

type Models = Prisma.TypeMap['model'];
export type NewRow<Table extends keyof Models> = Exclude<
  Models[Table]['operations']['createMany']['args']['data'],
  unknown[]
>;

/**
 * Inserts many rows as one JSON parameter, which costs a fraction of what `createMany` does.
 * Every row must have the fields of the first.
 */
export async function insertRows<Table extends keyof Models>(
  tx: Transaction,
  table: Table,
  rows: NewRow<Table>[],
): Promise<void> {
  if (!rows[0]) return;
  const columns = raw(
    Object.keys(rows[0])
      .map((name) => `"${name}"`)
      .join(),
  );
  const name = raw(`"${table}"`);
  await tx.$executeRaw`
    INSERT INTO ${name} (${columns})
    SELECT ${columns} FROM json_populate_recordset(NULL::${name}, ${JSON.stringify(rows)}::json)`;
}
