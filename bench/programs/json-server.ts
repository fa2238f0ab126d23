import { createServer, type ServerResponse } from 'node:http';

/** Bare `node:http` on PORT: parses a POST's JSON, and answers with JSON. Any GET is a health check. */
export function serveJson<Body>(answer: (body: Body, path: string) => unknown): void {
  const server = createServer((request, response) => {
    if (request.method === 'GET') return reply(response, 200, {});
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => {
      const result = answer(JSON.parse(Buffer.concat(chunks).toString()) as Body, request.url ?? '');
      if (!(result instanceof Promise)) return reply(response, 200, result);
      result.then(
        (value: unknown) => reply(response, 200, value),
        (error: unknown) => reply(response, 500, { error: String(error) }),
      );
    });
  });
  // A frozen process would otherwise close, as it thaws, the connection that is just being used again.
  server.keepAliveTimeout = 0;
  server.listen(Number(process.env.PORT), '127.0.0.1');
}

function reply(response: ServerResponse, status: number, body: unknown): void {
  const text = JSON.stringify(body ?? null);
  response.writeHead(status, {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(text),
  });
  response.end(text);
}
