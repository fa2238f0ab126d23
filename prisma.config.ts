import { defineConfig } from 'prisma/config';

// Prisma's usage report.
process.env.CHECKPOINT_DISABLE ??= '1';

// `generate` never runs the schema engine, yet downloads it unless this names an existing file.
if (process.argv.includes('generate')) process.env.PRISMA_SCHEMA_ENGINE_BINARY ??= process.execPath;

export default defineConfig({
  schema: 'prisma/schema.prisma',
  migrations: { path: 'prisma/migrations' },
  datasource: { url: process.env.DATABASE_URL },
});
