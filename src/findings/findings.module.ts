import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.js';
import { FindingsController } from './findings.controller.js';
import { Findings } from './findings.js';

@Module({ imports: [AuditModule], controllers: [FindingsController], providers: [Findings] })
export class FindingsModule {}
