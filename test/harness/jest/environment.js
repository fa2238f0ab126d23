import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { TestEnvironment } from 'jest-environment-node';

const require = createRequire(import.meta.url);

// V8 shares the machine code of identical WebAssembly while one copy lives. Keeping these for the worker's
// life spares every test file from compiling PostgreSQL and Prisma's query compiler again.
export const keptCompiled = [
  readFileSync(join(dirname(require.resolve('@electric-sql/pglite')), 'pglite.wasm')),
  Buffer.from(
    require('@prisma/client/runtime/query_compiler_fast_bg.postgresql.wasm-base64.js').wasm,
    'base64',
  ),
].map((bytes) => new WebAssembly.Module(bytes));

/** Lends Node's own `require` to the one-line files beside this one. */
export default class NativeRequireEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    // Resolving from the dependent finds the version that it asked for.
    this.global.requireNatively = (name, dependent) => createRequire(require.resolve(dependent))(name);
  }
}
