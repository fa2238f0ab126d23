import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

const KEY = /\b[0-9A-Z]{5}(?:-[0-9A-Z]{5}){4}\b/;

/**
 * The least SMTP that takes a message, and its URL. The sandbox's inbox parses MIME,
 * which would take CPU from the server that is being measured.
 */
export async function startMailSink(onKey: (to: string, key: string) => void): Promise<string> {
  const server = createServer({ noDelay: true }, (socket) => {
    let [unread, to, inMessage] = ['', '', false];

    function answer(text: string): string {
      if (inMessage) {
        inMessage = false;
        // Quoted-printable may break a line in the middle of the key.
        const key = KEY.exec(text.replaceAll('=\r\n', ''))?.[0];
        if (key) onKey(to, key);
        return '250 Kept';
      }
      to = /^RCPT TO:<(.*?)>/i.exec(text)?.[1] ?? to;
      inMessage = text === 'DATA';
      return inMessage ? '354 Go on' : text === 'QUIT' ? '221 Bye' : '250 OK';
    }

    socket.on('error', () => undefined); // A killed sender resets its connection.
    socket.setEncoding('latin1').on('data', (chunk: string) => {
      unread += chunk;
      for (;;) {
        const ending = inMessage ? '\r\n.\r\n' : '\r\n';
        const end = unread.indexOf(ending);
        if (end < 0) return;
        socket.write(`${answer(unread.slice(0, end))}\r\n`);
        unread = unread.slice(end + ending.length);
      }
    });
    socket.write('220 Ready\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `smtp://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
