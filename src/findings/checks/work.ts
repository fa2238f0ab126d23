import { MINUTE } from '../../platform/clock.js';
import { sql } from '../../platform/database/database.js';
import type { WorkKind } from '../../platform/work/work-kind.js';
import { counted, type FindingCheck, type Row } from '../finding.js';

const FAILURES = 5;
const LONGEST_DELAY = 15 * MINUTE;

const WORK_NAMES: Record<WorkKind, string> = {
  locate: 'Finding the order of event',
  sync: 'Syncing order',
  remap: 'Applying a price change',
  refresh: 'Updating license',
  deliver: 'Sending email',
};

interface Stuck extends Row {
  kind: WorkKind;
  subjectId: string;
  status: string;
  attempts: number;
  lastError: string | null;
}

export const stuckWork: FindingCheck<Stuck> = {
  kind: 'stuck_work',
  // Mail that waits for SMTP_URL has a finding of its own.
  query: ({ accountId, now, config }) => sql`
    SELECT id AS subject, COALESCE("failingSince", "dueAt") AS since, kind, "subjectId", status::text, attempts, "lastError"
    FROM "Work"
    WHERE "accountId" = ${accountId} AND (kind <> 'deliver' OR ${config.mail !== undefined}) AND (
      "failingSince" IS NOT NULL AND (status = 'failed' OR attempts >= ${FAILURES})
      OR kind = ANY(${Object.keys(WORK_NAMES)}) AND "dueAt" < ${new Date(now.getTime() - LONGEST_DELAY)})`,
  describe: ({ subject: workId, kind, subjectId, status, attempts, lastError }) => {
    const what = `${WORK_NAMES[kind]} ${subjectId}`;
    const ids = { workId, orderId: kind === 'sync' ? subjectId : undefined };
    if (!lastError) {
      return {
        cause: `${what} is overdue: no worker has taken it.`,
        remedy: 'Run keyonce doctor to check the queue.',
        ...ids,
      };
    }
    return {
      cause: `${what} has failed ${counted(attempts, 'time')}. ${lastError}`,
      remedy:
        status === 'failed'
          ? 'Mend the cause, then retry the work.'
          : 'Mend the cause. The work is retried for three days, and at each restart.',
      ...ids,
    };
  },
};
