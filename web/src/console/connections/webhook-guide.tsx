import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Copyable } from '../../parts/copyable';
import { type Connection, PROVIDERS } from './providers';

export function WebhookGuide({
  of: { provider, webhookUrl, requiredEvents },
}: {
  of: Connection;
}): ReactNode {
  return (
    <>
      <Text size="sm">{PROVIDERS[provider].whereWebhooksGo}</Text>
      <Copyable text={webhookUrl} what="address" />
      <details>
        <summary>The {requiredEvents.length} events that it must send</summary>
        <Copyable text={requiredEvents.join('\n')} what="events" />
      </details>
    </>
  );
}
