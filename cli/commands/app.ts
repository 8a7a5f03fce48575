import { Command } from 'commander';
import { printResult } from '../output.ts';

const DEPLOY = 'npx cdk deploy --app "npx eks-node-lifecycle app"';
const EXAMPLE = `  ${DEPLOY} -c config=lifecycle.yaml`;

async function run(_options: object, command: Command): Promise<void> {
  const { InputError } = await import('../../infra/config/input-error.ts');
  // Without the folder that the CDK CLI names, the stack would go where nobody finds it.
  if (!process.env.CDK_OUTDIR) {
    throw new InputError(`The CDK CLI runs this command. For a template, use export. To deploy:\n${EXAMPLE}`);
  }
  (await import('../peers.ts')).requirePeers();
  const { synthesizeApp } = await import('../../infra/synthesize-app.ts');
  try {
    printResult(command, synthesizeApp());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Its examples are for a clone, where cdk.json names the app.
    throw new InputError(error.message.replaceAll('npx cdk deploy', DEPLOY));
  }
}

/** `eks-node-lifecycle app`. */
export function appCommand(): Command {
  return new Command('app')
    .summary('be the app of the CDK CLI')
    .description("The CDK app. It takes its settings from CDK's context, and a file's path is from the current folder.")
    .addHelpText('after', `\nExamples:\n${EXAMPLE}\n  ${DEPLOY} -c clusterName=prod -c groups=workers,batch`)
    .action(run);
}
