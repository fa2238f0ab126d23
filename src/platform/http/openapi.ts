import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { VERSION } from '../version.js';

export function serveOpenApi(app: INestApplication): void {
  const base = new DocumentBuilder()
    .setTitle('Keyonce')
    .setDescription('License issuing and validation. Routes with a padlock need a staff token.')
    .setVersion(VERSION)
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'token' })
    .build();
  SwaggerModule.setup('docs', app, () => SwaggerModule.createDocument(app, base), {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'Keyonce API',
    swaggerOptions: { validatorUrl: null },
  });
}
