import { expect } from 'vitest';
import { ACCEPTED, event, succeeds, THROTTLED, times } from './parts.ts';

function redExecution(partition, ending) {
  const executionArn = `arn:${partition}:states:us-east-1:111122223333:execution:drain:one`;
  const detail = { executionArn, name: 'one', ...ending };
  return { machine: 'notify', input: event('Step Functions Execution Status Change', detail) };
}

const message = (outcome, cause, host) => ({
  Subject: `eks-node-lifecycle: ${outcome}`,
  Message: expect.toSatisfy((json) => {
    const { title, description } = JSON.parse(json).content;
    return (
      title === `${outcome} in cluster prod: one` &&
      description.startsWith(`\`\`\`\n${cause}`) &&
      description.includes(`\nExecution: https://${host}/states/`) &&
      /\nRunbook: \S+#outcomes$/.test(description)
    );
  }),
});

const AWKWARD = "It's {} at C:\\, and more.";

export const NOTIFY_ROUTES = [
  {
    title: 'notify quotes a cause that has the characters which intrinsic functions reserve',
    ...redExecution('aws', { error: 'forced', cause: AWKWARD }),
    ends: [succeeds('notify')],
    calls: { Publish: [message('forced', AWKWARD, 'console.aws.amazon.com')] },
  },
  {
    title: 'notify leaves out a cause with chat markup, and links to the console in China',
    ...redExecution('aws-cn', { error: 'forced', cause: 'Hello <!channel>' }),
    ends: [succeeds('notify')],
    calls: { Publish: [message('forced', 'The cause holds chat markup', 'console.amazonaws.cn')] },
  },
  {
    title: 'notify says that an execution with no error broke, links to GovCloud, and outlasts throttling',
    ...redExecution('aws-us-gov', { error: null, cause: null }),
    script: { Publish: [THROTTLED, ACCEPTED] },
    ends: [succeeds('notify')],
    calls: { Publish: times(2, message('broke', 'The execution ended before', 'console.amazonaws-us-gov.com')) },
  },
];
