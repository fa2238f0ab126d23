import { Input } from '@mantine/core';
import type { Schemas } from '../api/client';
import type { paths } from '../api/schema';
import { download } from './download';
import type { Question } from './questions';

type MachineRequest = paths['/v1/licenses/air-gap']['post']['requestBody']['content']['application/json'];

export function airGapQuestion(exchange: (request: MachineRequest) => Promise<Schemas['Verdict']>): Question {
  return {
    title: 'License an offline machine',
    about:
      'Choose the request file that the app wrote on that machine, and take the license file back to it. The machine takes a seat that only support can free.',
    fields: (
      <Input.Wrapper label="Request file" required>
        <Input type="file" name="request" required variant="unstyled" mt={4} radius={0} data-autofocus />
      </Input.Wrapper>
    ),
    submit: 'Get the license file',
    done: 'The license file is downloaded. Take it to the machine.',
    run: async (entries) => {
      const file = entries.file('request');
      const { valid, code, message, token } = await exchange(requestIn(await file.text()));
      // A version that is not covered has taken its seat too, and its file lets an older version run.
      if (!token || (!valid && code !== 'update_not_covered')) throw new Error(message);
      download(`${file.name.replace(/\.[^.]*$/, '')}.license`, `${token}\n`);
    },
  };
}

function requestIn(text: string): MachineRequest {
  try {
    const request: unknown = JSON.parse(text);
    if (request instanceof Object && 'fingerprint' in request) return request as MachineRequest;
  } catch {
    // The parser's own message quotes the file, which holds a key.
  }
  throw new Error('That is not a request file. Use the file just as the app wrote it.');
}
