import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answerOf, api, byId, SERVER_URL } from '../../api/client';
import { Copyable } from '../../parts/copyable';
import { Loaded } from '../../parts/loaded';

export function AppSnippet({ productId }: { productId: string }): ReactNode {
  const jwks = useQuery({
    queryKey: ['jwks', productId],
    queryFn: () => answerOf(api.GET('/v1/products/{id}/jwks', byId(productId))),
  });
  return (
    <Stack gap="xs" mt="xs">
      <Text size="sm" c="dimmed">
        Give this to whoever builds the app. Nothing in it is secret.
      </Text>
      <Loaded query={jwks}>
        {({ keys }) => (
          <Copyable
            what="snippet"
            text={`import { createLicense } from 'keyonce-client';

const license = createLicense({
  url: '${SERVER_URL}',
  productId: '${productId}',
  publicKey: '${keys.at(-1)?.x}',
  releaseDate: '${new Date().toISOString().slice(0, 10)}', // of this version of the app
});

let status = await license.check();
// askForKey is your own dialog.
while (!status.valid) status = await license.activate(await askForKey(status.message));`}
          />
        )}
      </Loaded>
    </Stack>
  );
}
