import type { Command } from 'commander';
import type { LicenseView } from '../../support/views.js';
import { overApi } from '../action.js';
import { type ApiClient, path } from '../api-client.js';
import { lookUp } from '../catalog-lookup.js';
import { CommandError } from '../command-error.js';
import { wholeNumber } from '../option-values.js';
import { type Output, table, when } from '../terminal.js';
import { search } from './find.js';

interface IssueOptions {
  plan: string;
  name?: string;
  quantity?: number;
  idempotencyKey?: string;
}

export function addLicenses(program: Command): void {
  program
    .command('resend <license|key|email>')
    .description('mail the same key again')
    .option('--to <email>', "a corrected address, which becomes the license's")
    .action(overApi(resend));
  program
    .command('issue <email>')
    .description('issue a license by hand, and mail its key')
    .requiredOption('--plan <plan>', "the plan's id or name")
    .option('--name <name>', "the owner's name")
    .option('--quantity <number>', "multiplies the plan's seats", wholeNumber)
    .option('--idempotency-key <text>', 'a repeat with the same text issues nothing more')
    .action(overApi(issue));
}

async function resend(api: ApiClient, target: string, { to }: { to?: string }): Promise<Output> {
  const { licenses } = await search(api, target);
  const [match] = licenses;
  if (!match)
    throw new CommandError(
      'No license matches, so nothing was sent. To see why, give the same text to keyonce find.',
    );
  if (licenses.length > 1) {
    throw new CommandError(`${licenses.length} licenses match, so nothing was sent. Resend one by its id:`, {
      json: licenses,
      lines: table(
        licenses.map((row) => [
          row.id,
          row.product,
          row.plan,
          row.status,
          row.email ?? '',
          when(row.createdAt),
        ]),
      ),
    });
  }
  if (!match.email && !to) throw new CommandError('This license has no email address. Give one with --to.');
  const license = await api.call<LicenseView>('POST', path`/v1/licenses/${match.id}/resend`, { email: to });
  return {
    json: license,
    lines: [`The ${license.product} key (${license.id}, ${license.status}) is queued for ${license.email}.`],
  };
}

async function issue(
  api: ApiClient,
  email: string,
  { plan, name, quantity, idempotencyKey }: IssueOptions,
): Promise<Output> {
  const { id: planId } = await lookUp(api, 'plan', plan);
  const license = await api.call<LicenseView & { key: string }>(
    'POST',
    '/v1/licenses',
    { planId, email, name, quantity },
    idempotencyKey ? { 'idempotency-key': idempotencyKey } : {},
  );
  return {
    json: license,
    lines: [
      `Issued ${license.id} (${license.product}, ${license.plan}) to ${license.email}.`,
      `Key: ${license.key}`,
    ],
  };
}
