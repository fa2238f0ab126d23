import { sql } from '../../platform/database/database.js';
import { counted, type FindingCheck, type Row } from '../finding.js';

export const unmappedPrice: FindingCheck<Row & { orders: number; orderId: string }> = {
  kind: 'unmapped_price',
  query: ({ accountId }) => sql`
    SELECT price AS subject, min(o."createdAt") AS since, count(*)::int AS orders, min(o.id) AS "orderId"
    FROM "Order" o JOIN "Connection" c ON c.id = o."connectionId", unnest(o."unmappedPrices") AS price
    WHERE o."accountId" = ${accountId} AND o."unmappedPrices" <> '{}' AND o.issuable AND o.entitled AND c."retiredAt" IS NULL
    GROUP BY price`,
  describe: ({ subject: price, orders, orderId }) => ({
    cause: `No plan has the price ${price}, which is on ${counted(orders, 'paid order')}.`,
    remedy: 'Add the price to a plan, which issues the licenses, or mark it as not licensed.',
    price,
    orderId,
  }),
};
