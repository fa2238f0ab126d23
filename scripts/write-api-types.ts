import { readFile, writeFile } from 'node:fs/promises';
import openapiTS, { astToString, type OpenAPI3 } from 'openapi-typescript';
import { Shop } from '../test/harness/shop.js';

// Writes the web interface's types from the server's own OpenAPI document. With --check, fails if they are stale.

const TYPES = new URL('../web/src/api/schema.d.ts', import.meta.url);

const shop = await Shop.open();
const document = (await shop.api.get('/openapi.json').finally(() => shop.close())) as OpenAPI3;
// A field with a default may be left out of a request.
const types = astToString(await openapiTS(document, { defaultNonNullable: false }));
const text = `// Made by "npm run api-types". Do not edit.\n${types}`;

if (!process.argv.includes('--check')) await writeFile(TYPES, text);
else if ((await readFile(TYPES, 'utf8')) !== text) {
  console.error('The API has changed since web/src/api/schema.d.ts was written. Run: npm run api-types');
  process.exitCode = 1;
}
