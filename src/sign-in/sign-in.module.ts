import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AuditModule } from '../audit/audit.module.js';
import { DeliveriesModule } from '../deliveries/deliveries.module.js';
import { KeysModule } from '../keys/keys.module.js';
import { SignInLinks } from './sign-in-links.js';
import { SignInController } from './sign-in.controller.js';
import { StaffController } from './staff.controller.js';
import { TokensController } from './tokens.controller.js';

@Module({
  imports: [AccountsModule, AuditModule, DeliveriesModule, KeysModule],
  controllers: [SignInController, StaffController, TokensController],
  providers: [SignInLinks],
})
export class SignInModule {}
