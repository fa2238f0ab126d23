export const ADMIN_TOKEN = 'the-admin-token-of-the-tests';

export interface Answer {
  status: number;
  headers: Headers;
  body: any;
}

/** Calls a server over HTTP. `call` returns any answer; the others return the body and throw unless it is a 2xx. */
export class Api {
  constructor(
    private readonly base: () => string,
    private readonly token: string | null = ADMIN_TOKEN,
    private readonly accountId?: string,
  ) {}

  as(token: string | null) {
    return new Api(this.base, token);
  }

  /** The same caller, naming an account in each request. */
  in(accountId: string) {
    return new Api(this.base, this.token, accountId);
  }

  /** A string or buffer is sent as it is; anything else as JSON. */
  async call(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<Answer> {
    const response = await fetch(this.base() + path, {
      method,
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(this.accountId && { 'keyonce-account': this.accountId }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? (body as string) : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  get(path: string, query?: Record<string, string>) {
    return this.expectOk('GET', query ? `${path}?${new URLSearchParams(query)}` : path);
  }

  /** The rows of a list's first page. */
  async list(path: string, query?: Record<string, string>): Promise<any[]> {
    return (await this.get(path, query)).data;
  }

  post(path: string, body?: unknown, headers?: Record<string, string>) {
    return this.expectOk('POST', path, body, headers);
  }

  patch(path: string, body: unknown) {
    return this.expectOk('PATCH', path, body);
  }

  put(path: string, body?: unknown) {
    return this.expectOk('PUT', path, body);
  }

  delete(path: string) {
    return this.expectOk('DELETE', path);
  }

  private async expectOk(
    method: string,
    path: string,
    body?: unknown,
    headers?: Record<string, string>,
  ): Promise<any> {
    const answer = await this.call(method, path, body, headers);
    if (answer.status >= 300)
      throw new Error(`${method} ${path} gave ${answer.status}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }
}
