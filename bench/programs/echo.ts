import { serveJson } from './json-server.js';

serveJson((body) => body);
