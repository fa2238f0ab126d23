import { Grid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Screen } from '../../parts/layout';
import { Backfill } from './backfill';
import { Exports } from './exports';
import { FileImport } from './file-import';
import { LemonSqueezyImport } from './lemonsqueezy-import';
import { PastImports } from './past-imports';

export function Moving(): ReactNode {
  return (
    <Screen
      title="Import and export"
      about="Old keys work as they were printed. An import sends no email, and is safe to run twice."
    >
      <Grid>
        <Grid.Col span={{ base: 12, lg: 7 }} miw={0}>
          <Stack>
            <FileImport />
            <LemonSqueezyImport />
            <Backfill />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, lg: 5 }} miw={0}>
          <Stack>
            <Exports />
            <PastImports />
          </Stack>
        </Grid.Col>
      </Grid>
    </Screen>
  );
}
