import { availableParallelism } from 'node:os';

/** @type {import('jest').Config} */
export default {
  roots: ['<rootDir>/src', '<rootDir>/test'],
  testMatch: ['<rootDir>/src/**/*.spec.ts', '<rootDir>/test/**/*.test.ts'],
  testEnvironment: '<rootDir>/test/harness/jest/environment.js',
  // Jest's default leaves one core free, which on two cores means one file at a time.
  maxWorkers: Math.min(availableParallelism(), 6),
  testTimeout: 60_000,
  // Each test file leaves about 50 MB of modules behind in its worker, and collecting garbage among them soon costs
  // more than a new worker does.
  workerIdleMemoryLimit: '600MB',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    '^(\\.{1,2}/.*)\\.js$': '$1',
    // Fastify's CommonJS packages require() ES modules, which Node can do and Jest cannot.
    '^@fastify/middie$': '<rootDir>/test/harness/jest/middie.cjs',
    '^content-disposition$': '<rootDir>/test/harness/jest/content-disposition.cjs',
    '^cookie$': '<rootDir>/test/harness/jest/cookie.cjs',
  },
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
};
