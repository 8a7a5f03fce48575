import { App } from 'aws-cdk-lib';
import { configFromContext } from './config/context.ts';
import { NodeLifecycleStack } from './stack.ts';

/** Synthesizes the stack that CDK's context describes, into the folder that the CDK CLI has named. */
export function synthesizeApp(): { readonly stackName: string; readonly directory: string } {
  const app = new App({ autoSynth: false });
  const config = configFromContext((key) => app.node.tryGetContext(key));
  const { stackName } = new NodeLifecycleStack(app, config);
  return { stackName, directory: app.synth().directory };
}
