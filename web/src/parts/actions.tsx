import { Button, type ButtonProps, Group, Stack } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Notice } from './layout';

export function announce(message: string, failed = false): void {
  notifications.show({
    message,
    color: failed ? 'red' : 'green',
    withBorder: true,
    autoClose: failed ? false : 6000,
    closeButtonProps: { 'aria-label': 'Dismiss' },
  });
}

/** Acts on one click, and says `done`, or why not. */
export function ActionButton({
  run,
  done,
  ...look
}: ButtonProps & { run: () => Promise<unknown>; done?: string }): ReactNode {
  const action = useMutation({
    mutationFn: run,
    onSuccess: () => done && announce(done),
    onError: (error) => announce(error.message, true),
  });
  // Not disabled while it runs, which would drop the keyboard's focus.
  return (
    <Button
      size="xs"
      variant="default"
      {...look}
      aria-disabled={action.isPending}
      data-disabled={action.isPending || undefined}
      onClick={() => action.isPending || action.mutate()}
    />
  );
}

/** What was entered in a form, by the fields' names. */
export class Entries {
  constructor(private readonly form: FormData) {}

  text(name: string): string {
    return this.all(name)[0] ?? '';
  }

  all(name: string): string[] {
    return this.form.getAll(name).flatMap((value) => (typeof value === 'string' ? value.trim() : []));
  }

  number(name: string): number | null {
    return this.text(name) ? Number(this.text(name)) : null;
  }

  checked(name: string): boolean {
    return this.form.has(name);
  }

  file(name: string): File {
    return this.form.get(name) as File;
  }
}

export interface FormProps {
  submit: string;
  run: (entries: Entries) => Promise<unknown>;
  done?: string;
  danger?: boolean;
  beside?: ReactNode;
  children?: ReactNode;
}

/** A refusal shows beside the fields, which keep what was typed. */
export function Form({ submit, run, done, danger, beside, children }: FormProps): ReactNode {
  const action = useMutation({ mutationFn: run, onSuccess: () => done && announce(done) });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.isPending) action.mutate(new Entries(new FormData(event.currentTarget)));
      }}
    >
      <Stack gap="sm">
        {children}
        {action.error && <Notice tone="bad">{action.error.message}</Notice>}
        <Group gap="xs" mt={4}>
          <Button
            type="submit"
            color={danger ? 'red.9' : undefined}
            aria-disabled={action.isPending}
            data-disabled={action.isPending || undefined}
          >
            {submit}
          </Button>
          {beside}
        </Group>
      </Stack>
    </form>
  );
}
