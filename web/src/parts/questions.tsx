import { Button, type ButtonProps, Modal, Stack, Text } from '@mantine/core';
import { createContext, isValidElement, type ReactNode, use, useState } from 'react';
import { Form, type FormProps } from './actions';

/**
 * A dialog that asks before acting. If `run` gives an element, such as a new secret, the dialog goes on to show it.
 * If it gives a `NextQuestion`, the dialog goes on to ask that.
 */
export interface Question extends Pick<FormProps, 'run' | 'done' | 'danger'> {
  title: string;
  about?: string;
  fields?: ReactNode;
  submit?: string;
  wide?: boolean;
}

export class NextQuestion {
  constructor(readonly question: Question) {}
}

const Ask = createContext<(question: Question) => void>(() => undefined);

export const useAsk = (): ((question: Question) => void) => use(Ask);

export function Questions({ children }: { children: ReactNode }): ReactNode {
  const [question, setQuestion] = useState<Question | null>(null);
  const close = (): void => setQuestion(null);
  return (
    <Ask value={setQuestion}>
      {children}
      <Modal
        opened={question !== null}
        onClose={close}
        title={question?.title}
        size={question?.wide ? 'lg' : 'md'}
        padding="lg"
        closeOnClickOutside={false}
        closeButtonProps={{ 'aria-label': 'Close' }}
        transitionProps={{ duration: 0 }}
        styles={{ title: { fontWeight: 650 } }}
      >
        {question && <Dialog key={question.title} question={question} close={close} />}
      </Modal>
    </Ask>
  );
}

function Dialog({ question, close }: { question: Question; close: () => void }): ReactNode {
  const ask = useAsk();
  const [outcome, setOutcome] = useState<ReactNode>(null);
  const { title, about, fields, submit = title, run, done, danger } = question;
  if (outcome)
    return (
      <Stack>
        {outcome}
        <Button autoFocus onClick={close}>
          Done
        </Button>
      </Stack>
    );
  return (
    <Form
      submit={submit}
      done={done}
      danger={danger}
      beside={
        <Button variant="default" onClick={close}>
          Cancel
        </Button>
      }
      run={async (entries) => {
        const answer = await run(entries);
        if (answer instanceof NextQuestion) ask(answer.question);
        else if (isValidElement(answer)) setOutcome(answer);
        else close();
      }}
    >
      {about && <Text size="sm">{about}</Text>}
      {fields}
    </Form>
  );
}

export function AskButton({ question, children, ...look }: ButtonProps & { question: Question }): ReactNode {
  const ask = useAsk();
  return (
    <Button size="xs" variant="default" {...look} onClick={() => ask(question)}>
      {children ?? question.title}
    </Button>
  );
}
