import type { Command } from 'commander';

export function addErase(_program: Command): void {}
