import { randomUUID } from 'node:crypto';
import type { World } from '../world.ts';
import { AwsError, type Parameters, type Service } from './service.ts';

const SUBJECT = /^[^\p{Cc}]{1,99}$/u;
const MESSAGE_LIMIT_BYTES = 256 * 1024;

const topicOf = ({ TopicArn }: Parameters): string => String(TopicArn).split(':').at(-1) ?? '';

const refuse = (what: string): Error => new AwsError(400, 'InvalidParameter', `Invalid parameter: ${what}`);

/** Step Functions sends an object as its JSON. */
const textOf = (message: unknown): string => (typeof message === 'string' ? message : JSON.stringify(message));

/** What a subscriber gets whose protocol has no part of its own. SNS ignores a part that is not a string. */
function defaultPart({ Message, MessageStructure }: Parameters): string {
  if (MessageStructure !== 'json') return textOf(Message);
  let part: unknown;
  try {
    part = JSON.parse(textOf(Message)).default;
  } catch {
    throw refuse('Message Structure - JSON message body failed to parse');
  }
  if (typeof part !== 'string') throw refuse('Message Structure - No default entry in JSON message body');
  return part;
}

/** Records a message to a topic. */
export function notify({ recorder }: World, parameters: Parameters): void {
  const { Subject } = parameters;
  const subject = Subject === undefined ? null : String(Subject);
  const message = defaultPart(parameters);
  recorder.notifications.push({ at: Date.now(), topic: topicOf(parameters), subject, message });
  recorder.say('SNS', `publishes ${subject ?? 'a message'}`);
}

/** The SNS API. Every topic exists, since a config may name one that the stack does not create. */
export function snsApi(world: World): Service {
  return {
    Publish: {
      subject: ({ TopicArn }) => ({ resource: String(TopicArn) }),
      target: topicOf,
      run(parameters) {
        const { Subject, Message } = parameters;
        if (Subject !== undefined && !SUBJECT.test(String(Subject))) throw refuse('Subject');
        if (!Message || Buffer.byteLength(textOf(Message)) > MESSAGE_LIMIT_BYTES) throw refuse('Message');
        notify(world, parameters);
        return { MessageId: randomUUID() };
      },
    },
  };
}
