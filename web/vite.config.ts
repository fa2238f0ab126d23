import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';

/** Once here, so that the server never spends time on it. */
const compress: Plugin = {
  name: 'compress',
  writeBundle({ dir = '' }, bundle) {
    for (const name of Object.keys(bundle).filter((file) => /\.(js|css)$/.test(file)))
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name)), { level: 9 }));
  },
};

// The mode names the site. Each is built alone, so that a buyer loads nothing of the console.
export default defineConfig(({ mode: site }) => ({
  root: fileURLToPath(new URL(`src/${site}`, import.meta.url)),
  // Relative to the <base> that the server adds, since PUBLIC_URL may have a path.
  base: './',
  plugins: [compress],
  build: {
    outDir: fileURLToPath(new URL(`../dist/web/${site}`, import.meta.url)),
    emptyOutDir: true,
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
    license: { fileName: 'third-party-licenses.md' },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
}));
