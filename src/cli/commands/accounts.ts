import type { Command } from 'commander';

export function addAccounts(_program: Command): void {}
