import { Button, Group, Menu } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { type ReactNode, useRef, useState } from 'react';
import { answerOf, api, byId } from '../../api/client';
import { ActionButton } from '../../parts/actions';
import { Copyable } from '../../parts/copyable';
import { Panel, Tag } from '../../parts/layout';
import { machineName, Machines, Status, termsOf } from '../../parts/license';
import { AskButton, useAsk } from '../../parts/questions';
import { day, facts } from '../../parts/wording';
import { useMay } from '../roles';
import { freeSeatQuestion, type License, licenseQuestions } from './license-questions';
import { ResendButton } from './remedies';

export function LicensePanel({ license }: { license: License }): ReactNode {
  const may = useMay();
  const ask = useAsk();
  const menuButton = useRef<HTMLButtonElement>(null);
  const { readdress, ...others } = licenseQuestions(license);
  return (
    <Panel
      title={license.product}
      about={facts(
        termsOf(license),
        license.extendedUntil && `Extended to ${day(license.extendedUntil)}`,
        license.updatesExtendedUntil && `Updates extended to ${day(license.updatesExtendedUntil)}`,
        license.erasedAt && `Owner erased ${day(license.erasedAt)}`,
        license.keyHandedOver
          ? 'Key emailed only on request'
          : license.keySentAt && `Key sent ${day(license.keySentAt)}`,
      )}
      actions={
        <>
          {license.testMode && <Tag tone="plain">Test</Tag>}
          <Status of={license.status} />
        </>
      }
    >
      {/* Keyed, so that a revealed key does not stay in sight once it is replaced. */}
      <Key key={license.maskedKey} license={license} />
      {may('support') && (
        <Group gap="xs">
          {license.firstUsableAt && !license.erasedAt && <ResendButton licenseId={license.id} />}
          <AskButton question={readdress} />
          <Menu
            position="bottom-start"
            shadow="md"
            returnFocus={false}
            withInitialFocusPlaceholder={false}
            transitionProps={{ duration: 0 }}
            onDismiss={() => menuButton.current?.focus()}
          >
            <Menu.Target>
              <Button
                ref={menuButton}
                size="xs"
                variant="default"
                rightSection={<IconChevronDown size={14} aria-hidden />}
              >
                More
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              {Object.values(others)
                .filter(({ role, applies = true }) => applies && may(role))
                .map((question) => (
                  <Menu.Item
                    key={question.title}
                    c={question.danger ? 'red.9' : undefined}
                    onClick={() => {
                      // The dialog gives the focus back to where it was, and this item will be gone.
                      menuButton.current?.focus();
                      ask(question);
                    }}
                  >
                    {question.title}
                  </Menu.Item>
                ))}
            </Menu.Dropdown>
          </Menu>
        </Group>
      )}
      <Machines
        license={license}
        action={(machine) =>
          may('support') && (
            <AskButton
              question={freeSeatQuestion(license, machine)}
              aria-label={`Free seat of ${machineName(machine)}`}
            >
              Free seat
            </AskButton>
          )
        }
      />
    </Panel>
  );
}

function Key({ license: { id, maskedKey } }: { license: License }): ReactNode {
  const may = useMay();
  const [key, setKey] = useState('');
  if (key) return <Copyable text={key} what="key" />;
  return (
    <Group gap="xs">
      <code className="literal" style={{ flex: '1 1 17rem' }}>
        {maskedKey}
      </code>
      {may('support') && (
        <ActionButton
          h={34}
          done="The audit log notes that you saw this key."
          run={async () => setKey((await answerOf(api.POST('/v1/licenses/{id}/reveal', byId(id)))).key)}
        >
          Reveal
        </ActionButton>
      )}
    </Group>
  );
}
