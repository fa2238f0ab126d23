import type { Command } from 'commander';

export function addConnections(_program: Command): void {}
