import { defineConfig } from 'prisma/config';

// Prisma's usage report.
process.env.CHECKPOINT_DISABLE ??= '1';

// `generate` and `format` never run the schema engine, yet download it unless this names an existing file.
if (['generate', 'format'].some((command) => process.argv.includes(command)))
  process.env.PRISMA_SCHEMA_ENGINE_BINARY ??= process.execPath;

export default defineConfig({
  schema: 'prisma/schema.prisma',
  migrations: { path: 'prisma/migrations' },
  datasource: { url: process.env.DATABASE_URL },
});
