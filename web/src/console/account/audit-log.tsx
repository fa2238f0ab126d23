import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { usePages } from '../../api/queries';
import { Panel, Row, Screen } from '../../parts/layout';
import { List } from '../../parts/loaded';
import { facts, moment } from '../../parts/wording';
import { BuyerLink } from '../buyer-link';
import { deed } from '../staff-deeds';

const ABOUT_A_BUYER = /^(license|event|order)\.(?!look_up)/;
const LONGEST_DETAIL = 120;

export function AuditLog(): ReactNode {
  const entries = usePages('audit', (page) => api.GET('/v1/audit-log', page));
  return (
    <Screen title="Audit log" about="Everything that staff and API tokens have done.">
      <Panel title="Actions" about="Newest first">
        <List query={entries} empty="Nobody has done anything yet.">
          {(entry) => (
            <Row
              key={entry.id}
              title={deed(entry)}
              about={facts(moment(entry.at), ...detailsOf(entry.detail))}
            >
              {ABOUT_A_BUYER.test(entry.action) && <BuyerLink id={entry.subjectId}>Open buyer</BuyerLink>}
            </Row>
          )}
        </List>
      </Panel>
    </Screen>
  );
}

function detailsOf(detail: unknown): string[] {
  return Object.entries(detail ?? {})
    .filter(([name, value]) => value !== null && !name.endsWith('Id'))
    .map(([name, value]) => {
      const text = [value]
        .flat()
        .map((part) => (typeof part === 'string' ? part : JSON.stringify(part)))
        .join(', ');
      const shortened = name !== 'reason' && text.length > LONGEST_DETAIL;
      return `${name}: ${shortened ? `${text.slice(0, LONGEST_DETAIL)}…` : text}`;
    });
}
