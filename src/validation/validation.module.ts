import { Module } from '@nestjs/common';
import { KeysModule } from '../keys/keys.module.js';
import { KeyLookup } from './key-lookup.js';
import { ValidationController } from './validation.controller.js';

@Module({ imports: [KeysModule], controllers: [ValidationController], providers: [KeyLookup] })
export class ValidationModule {}
