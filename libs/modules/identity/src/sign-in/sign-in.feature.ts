import type { Feature } from '@muster/cqrs';
import { PassportModule } from '@nestjs/passport';
import { CodeFlowStrategy } from './code-flow.strategy';
import { OpenSignIns } from './open-sign-ins.service';
import { SealedCookies } from './sealed-cookies.service';
import { SessionCommands } from './session.commands';
import { SessionService } from './session.service';
import { SignInController } from './sign-in.controller';

export const signInFeature: Feature = {
  imports: [PassportModule.register({ session: false })],
  controllers: [SignInController],
  providers: [OpenSignIns, CodeFlowStrategy, SealedCookies, SessionCommands, SessionService],
};
