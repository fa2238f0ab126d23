import type { MailRequest } from '../deliveries/deliveries.js';
import type { License, LicenseKey } from '../platform/database/database.js';
import { summaryOf } from './history.js';
import { readTimeline } from './rules/timeline.js';

export function keyMail(operationKey: string, license: License, key: LicenseKey): MailRequest {
  return {
    operationKey,
    to: license,
    message: { kind: 'key' },
    licenseId: license.id,
    keyId: key.id,
    values: { summary: summaryOf(readTimeline(license.timeline)[0]) },
  };
}
