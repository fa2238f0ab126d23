/** What a spreadsheet would run, behind any number of the quotes that stop it. */
const FORMULA = /^'* *[=+\-@\t\r\uFF1D\uFF0B\uFF0D\uFF20]/;

/** For csv-stringify. The byte-order mark tells Excel that names are UTF-8, and the quote keeps them from being formulas. */
export const SPREADSHEET_SAFE = {
  bom: true,
  header: true,
  record_delimiter: 'windows',
  quoted_match: /[;\t\r\n]|^\s/,
  cast: { string: (text: string): string => (FORMULA.test(text) ? `'${text}` : text) },
} as const;

/** The text that a cell held before it was made safe. */
export function unguarded(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
