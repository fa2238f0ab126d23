import { readFileSync } from 'node:fs';
import dotenv from 'dotenv';
import type { Environment } from '../platform/config/config.js';
import { failureCode, failureReason } from '../platform/failure-reason.js';
import { CommandError } from './command-error.js';

/** The process's variables, over those in the current folder's `.env`. */
export function readEnvironment(): Environment {
  try {
    // Node's own parser misreads a byte order mark and spaces around `=`.
    return { ...dotenv.parse(readFileSync('.env', 'utf8')), ...process.env };
  } catch (error) {
    if (failureCode(error) === 'ENOENT') return process.env;
    throw new CommandError(`Cannot read .env (${failureReason(error)}). Make it a file that you can read.`);
  }
}
