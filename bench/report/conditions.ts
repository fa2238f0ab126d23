import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { arch, availableParallelism, cpus, loadavg, release, totalmem } from 'node:os';
import { join } from 'node:path';
import { BENCH } from '../folders.js';
import { CONNECTIONS } from '../load/wrk.js';
import type { Options } from '../options.js';
import { type Cluster, MEASURING, query } from '../servers/postgres.js';

const versionOf = (program: string): string | undefined =>
  /\d+\.\d+\.\d+/.exec(spawnSync(program, ['--version'], { encoding: 'utf8' }).stdout)?.[0];

/** The hardware, versions and settings that a figure must be quoted with. */
export async function conditions(
  cluster: Cluster,
  { rounds, seconds, scale, profile }: Options,
): Promise<string> {
  const [postgres] = await query<{ server_version: string }>(cluster.url, 'SHOW server_version');
  const peer = JSON.parse(readFileSync(join(BENCH, 'package.json'), 'utf8')) as {
    dependencies: Record<string, string>;
  };
  const peerVersions = Object.entries(peer.dependencies).map((entry) => entry.join(' '));
  return [
    `${availableParallelism()} cores (${arch()}, model ${cpus()[0]?.model}) shared by every process,`,
    `${Math.round(totalmem() / 2 ** 30)} GiB, Linux ${release()}, load average ${loadavg()[0]?.toFixed(1)} at the start.`,
    `Node ${process.versions.node}, PostgreSQL ${postgres?.server_version.split(' ')[0]} (${MEASURING.join(', ')}, C locale),`,
    `Redis ${versionOf('redis-server')} (no persistence), ${peerVersions.join(', ')}.`,
    `wrk ${versionOf('wrk')} with one thread and ${CONNECTIONS} connections; ${rounds} rounds of ${seconds} s; scale ${scale}.`,
    ...(profile ? ['Keyonce was slowed by the profiler.'] : []),
  ].join(' ');
}
