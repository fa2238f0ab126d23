import { answerOf, api } from '../api/client';
import { mount } from '../parts/mount';
import { SignedIn } from '../parts/sign-in';
import { Frame } from './frame';
import { StaffSession } from './roles';
import './console.css';

mount(
  <SignedIn site="console" read={() => answerOf(api.GET('/v1/console/session'))}>
    {(session) => (
      <StaffSession value={session}>
        <Frame />
      </StaffSession>
    )}
  </SignedIn>,
);
