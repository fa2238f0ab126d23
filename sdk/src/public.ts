export type { LicenseClient } from './client.js';
export { LicenseError } from './license-error.js';
export type { LicenseStorage, Options } from './options.js';
export type { Code, License, Machine, Status } from './status.js';
