// A licensed command-line app: node app.js [activate KEY | deactivate | machines | free ID | trial EMAIL]
import { createLicense, LicenseError } from 'keyonce-client';

// A real app has these three in its code. Whoever can change the public key can sign their own license.
const license = createLicense({
  url: process.env.KEYONCE_URL,
  productId: process.env.KEYONCE_PRODUCT_ID,
  publicKey: process.env.KEYONCE_PUBLIC_KEY,
  releaseDate: '2026-01-15',
});

const [command, argument = ''] = process.argv.slice(2);

function run(status) {
  if (status.valid) return console.log(`Sketchpad ${status.license.plan} is running.`);
  console.error(status.message);
  process.exitCode = 1;
}

try {
  if (command === 'activate') run(await license.activate(argument));
  else if (command === 'deactivate') {
    await license.deactivate();
    console.log('This machine is deactivated.');
  } else if (command === 'machines') {
    for (const { id, name } of await license.machines()) console.log(id, name);
  } else if (command === 'free') {
    console.log((await license.freeSeat(argument)) ? 'That seat is free.' : 'That machine has no seat.');
  } else if (command === 'trial') {
    await license.startTrial(argument);
    console.log('Your trial key is on its way by email.');
  } else run(await license.check());
} catch (error) {
  if (!(error instanceof LicenseError)) throw error;
  run({ valid: false, message: error.message });
} finally {
  await license.close();
}
