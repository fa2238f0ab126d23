import { join } from 'node:path';

export const BENCH = import.meta.dirname;
export const ROOT = join(BENCH, '..');
export const CACHE = join(ROOT, '.cache', 'bench');
/** Logs, profiles and the report. A folder for each run, so that two runs do not mix. */
export const OUTPUT = join(CACHE, 'runs', new Date().toISOString().replaceAll(':', '-'));
