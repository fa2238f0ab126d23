import { Progress, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** With no total yet, the bar only shows that something is happening. */
export function UnderWay({
  doing,
  done = 0,
  total = 0,
  obstacle,
}: {
  doing: string;
  done?: number;
  total?: number;
  obstacle?: string | null;
}): ReactNode {
  return (
    <Stack gap={6}>
      <Text size="sm">
        {total > 0 ? `${doing}: ${done.toLocaleString()} of ${total.toLocaleString()}` : `${doing}…`}
      </Text>
      <Progress.Root>
        <Progress.Section
          role="progressbar"
          aria-label={doing}
          withAria={total > 0}
          value={total > 0 ? Math.min(100, Math.round((100 * done) / total)) : 100}
          animated={total === 0}
        />
      </Progress.Root>
      {obstacle && (
        <Text size="sm" c="dimmed">
          The last try failed, and will be repeated. {obstacle}
        </Text>
      )}
    </Stack>
  );
}
