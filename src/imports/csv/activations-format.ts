import { BadRow } from '../rows.js';
import { flagCell, keyCell, nameCell } from './cells.js';
import { findColumns, type Format, hasColumn } from './format.js';
import { KEY_HEADERS } from './own-format.js';

const COLUMNS = {
  key: KEY_HEADERS,
  fingerprint: ['fingerprint'],
  product: ['product'],
  name: ['name', 'machine name'],
  air_gapped: ['air gapped'],
  activated_at: ['activated at'],
  // Written by an export for its reader's sake.
  last_seen_at: ['last seen at'],
  license_id: ['license id'],
};

/** The machines of licenses that are here already. */
export const activationsFormat: Format = {
  source: 'activations',
  recognises: (names) =>
    hasColumn(names, COLUMNS.key) && hasColumn(names, COLUMNS.fingerprint) && !names.includes('email'),
  reader(headers) {
    const { at, others } = findColumns(headers, COLUMNS);
    return {
      dateColumns: [at.activated_at],
      ignored: others,
      productOf: (row) => [row.text(at.product)],
      read(row, { plans, dates, severalProducts }) {
        const [fingerprint = '', product, activated] = [at.fingerprint, at.product, at.activated_at].map(
          (column) => row.text(column),
        );
        if (!/^[^\0\uFFFD]{1,255}$/.test(fingerprint))
          throw new BadRow('fingerprint should be UTF-8 text of 1 to 255 characters.');
        return {
          kind: 'machine',
          line: row.line,
          key: keyCell(row.text(at.key)),
          productId:
            product && severalProducts ? plans.product(product).id : (plans.chosen?.productId ?? null),
          fingerprint,
          name: nameCell(row.text(at.name)),
          airGapped: flagCell('air_gapped', row.text(at.air_gapped)) ?? false,
          activatedAt: activated ? dates.read('activated_at', activated, 'start') : null,
        };
      },
    };
  },
};
