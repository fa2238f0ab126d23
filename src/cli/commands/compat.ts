import type { Command } from 'commander';

export function addCompat(_program: Command): void {}
