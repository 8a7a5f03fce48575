// The app that cdk.json runs.
import { App } from 'aws-cdk-lib';
import { configFromContext } from './config/context.ts';
import { InputError } from './config/input-error.ts';
import { NodeLifecycleStack } from './stack.ts';

try {
  const app = new App();
  const config = configFromContext((key) => app.node.tryGetContext(key));
  new NodeLifecycleStack(app, config);
  app.synth();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exit(1);
}
