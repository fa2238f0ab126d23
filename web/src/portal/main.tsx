import { answerOf, api } from '../api/client';
import { mount } from '../parts/mount';
import { SignedIn } from '../parts/sign-in';
import { OwnLicenses } from './own-licenses';

mount(
  <SignedIn site="portal" read={() => answerOf(api.GET('/v1/portal/session'))}>
    {(session) => <OwnLicenses session={session} />}
  </SignedIn>,
);
