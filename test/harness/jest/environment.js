import { createRequire } from 'node:module';
import { TestEnvironment } from 'jest-environment-node';

const require = createRequire(import.meta.url);

/** Lends Node's own `require` to the one-line files beside this one. */
export default class NativeRequireEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    // Resolving from the dependent finds the version that it asked for.
    this.global.requireNatively = (name, dependent) => createRequire(require.resolve(dependent))(name);
  }
}
