// The app that cdk.json runs.
import { InputError } from './config/input-error.ts';
import { synthesizeApp } from './synthesize-app.ts';

try {
  synthesizeApp();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exit(1);
}
