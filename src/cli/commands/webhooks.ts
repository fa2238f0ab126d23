import type { Command } from 'commander';

export function addWebhooks(_program: Command): void {}
