import { expect } from 'vitest';
import { ACCEPTED, event, succeeds, THROTTLED, times } from './parts.ts';

function redExecution(partition, ending) {
  const executionArn = `arn:${partition}:states:us-east-1:111122223333:execution:drain:one`;
  const detail = { executionArn, name: 'one', ...ending };
  return { machine: 'notify', input: event('Step Functions Execution Status Change', detail) };
}

const message = (outcome, cause, host) => ({
  Subject: `eks-node-lifecycle: ${outcome}`,
  MessageStructure: 'json',
  Message: expect.toSatisfy((json) => {
    const parts = JSON.parse(json);
    const { title, description } = JSON.parse(parts.default).content;
    return (
      parts.email.startsWith(`${title}\n\n${cause}`) &&
      title === `${outcome} in cluster prod: one` &&
      description.startsWith(`\`\`\`\n${cause}`) &&
      description.includes(`\nExecution: https://${host}/states/`) &&
      /\nRunbook: \S+#outcomes$/.test(description)
    );
  }),
});

const AWKWARD = 'It\'s {} at C:\\,\nand "more".';

const noticeRoute = (title, text, quoted) => ({
  title,
  machine: 'notify',
  input: { notice: { instance: 'i-0a', text } },
  ends: [succeeds('notify')],
  calls: {
    Publish: [
      {
        Subject: 'eks-node-lifecycle: override ahead',
        Message: expect.toSatisfy((json) => JSON.parse(json).email.includes(`: i-0a\n\n${quoted}`)),
      },
    ],
  },
});

export const NOTIFY_ROUTES = [
  {
    ...noticeRoute('notify names a group that matches and gets no hooks'),
    input: { setup: { about: 'workers', text: AWKWARD } },
    calls: {
      Publish: [
        {
          Subject: 'eks-node-lifecycle: setup broken',
          Message: expect.toSatisfy((json) => JSON.parse(json).email.includes(`: workers\n\n${AWKWARD}`)),
        },
      ],
    },
  },
  noticeRoute('notify warns of an override', AWKWARD, AWKWARD),
  noticeRoute('notify leaves out a notice with chat markup', 'Hello <!channel>', 'The reason holds chat markup'),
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
