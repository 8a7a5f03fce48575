import { Duration } from 'aws-cdk-lib';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import {
  Choice,
  Condition,
  Errors,
  type IChainable,
  JitterType,
  JsonPath,
  Pass,
  TaskInput,
  Timeout,
} from 'aws-cdk-lib/aws-stepfunctions';
import { SnsPublish } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import type { Construct } from 'constructs';
import { hasString } from './lifecycle-call.ts';

const ERROR = '$.detail.error';
const CAUSE = '$.detail.cause';
const NOTICE = '$.notice.text';
const SETUP = '$.setup.text';

/** What could end a code block, mention someone or disguise a link. The functions defuse these in what they quote. */
const MARKUP = ['*```*', '*<!*', '*<@*', '*<#*', '*<*|*>*'];

const hasMarkup = (path: string): Condition =>
  Condition.or(...MARKUP.map((pattern) => Condition.stringMatches(path, pattern)));

/** As data, because an intrinsic function's own text has no escape for a line break. */
const TEMPLATES = {
  endingLinks: 'Execution: {}\nRunbook: {}',
  chat: '```\n{}\n```\n{}',
  email: '{}\n\n{}\n\n{}',
  sms: '{}\n{}',
};

/** The console's host, and the partitions in which it is another. */
export interface ConsoleHosts {
  readonly usual: string;
  readonly others: readonly { readonly partition: string; readonly host: string }[];
}

/** What `notify` needs. */
export interface NotifySettings {
  readonly topic: ITopic;
  readonly clusterName: string;
  readonly hosts: ConsoleHosts;
  /** The errors whose cause we wrote. Any other cause may quote a whole state. */
  readonly outcomes: readonly string[];
  /** The runbook's address. */
  readonly runbook: string;
}

function describeEnding(scope: Construct, outcomes: readonly string[], next: IChainable): IChainable {
  const as = (name: string, parameters: Record<string, string>): IChainable =>
    new Pass(scope, name, { parameters, resultPath: '$.ending' }).next(next);
  const isOutcome = Condition.and(
    hasString(ERROR),
    hasString(CAUSE),
    Condition.or(...outcomes.map((outcome) => Condition.stringEquals(ERROR, outcome))),
  );
  const broke = as('Say that it broke', {
    outcome: 'broke',
    cause: 'The execution ended before it had an outcome. Its last event has the error.',
  });
  return new Choice(scope, 'Which ending?')
    .when(Condition.not(isOutcome), broke)
    .when(
      hasMarkup(CAUSE),
      as('Leave the cause out', {
        'outcome.$': ERROR,
        cause: 'The cause holds chat markup. Read it in the execution.',
      }),
    )
    .otherwise(as('Quote the cause', { 'outcome.$': ERROR, 'cause.$': CAUSE }));
}

function linkToExecution(scope: Construct, { usual, others }: ConsoleHosts, next: IChainable): IChainable {
  const link = (name: string, host: string): IChainable =>
    new Pass(scope, name, {
      parameters: {
        'url.$': `States.Format('https://${host}/states/home?region={}#/v2/executions/details/{}', $.region, $.detail.executionArn)`,
      },
      resultPath: '$.link',
    }).next(next);
  const otherwise = link('Link', usual);
  if (others.length === 0) return otherwise;
  const choice = new Choice(scope, 'Which partition?');
  for (const { partition, host } of others) {
    choice.when(
      Condition.stringMatches('$.detail.executionArn', `arn:${partition}:*`),
      link(`Link in ${partition}`, host),
    );
  }
  return choice.otherwise(otherwise);
}

/** The parts of a message, as expressions. */
interface Words {
  readonly what: string;
  readonly about: string;
  readonly quote: string;
  readonly links: string;
}

/** Puts the parts under `$.words`, from where each kind of subscriber's message is made. */
function word(scope: Construct, name: string, { what, about, quote, links }: Words): Pass {
  return new Pass(scope, name, {
    parameters: {
      'subject.$': `States.Format('eks-node-lifecycle: {}', ${what})`,
      'title.$': `States.Format('{} in cluster {}: {}', ${what}, $.fixed.cluster, ${about})`,
      'quote.$': quote,
      'links.$': links,
    },
    resultPath: '$.words',
  });
}

function describeNotice(scope: Construct, next: IChainable): IChainable {
  const as = (name: string, quote: string): IChainable =>
    word(scope, name, {
      what: "'override ahead'",
      about: '$.notice.instance',
      quote,
      links: '$.fixed.noticeLinks',
    }).next(next);
  const withheld =
    "States.Format('The reason holds chat markup. Read it in the DrainBlocked Event of the Node of {}.', $.notice.instance)";
  return new Choice(scope, 'Safe to quote?')
    .when(hasMarkup(NOTICE), as('Leave the notice out', withheld))
    .otherwise(as('Quote the notice', NOTICE));
}

/**
 * The `notify` machine: turns the event of a red execution, or a function's `Notice` or `SetupNotice`, into one message. It must work
 * while Lambda does not.
 */
export function notifyDefinition(scope: Construct, settings: NotifySettings): IChainable {
  const { topic, clusterName: cluster, runbook, outcomes, hosts } = settings;
  const fixed = new Pass(scope, 'Add the templates', {
    parameters: {
      ...TEMPLATES,
      cluster,
      outcomes: `${runbook}#outcomes`,
      noticeLinks: `Runbook: ${runbook}#give-a-drain-more-time`,
      setupLinks: `Runbook: ${runbook}#setup-broken`,
    },
    resultPath: '$.fixed',
  });
  const ending = word(scope, 'Word the ending', {
    what: '$.ending.outcome',
    about: '$.detail.name',
    quote: '$.ending.cause',
    links: 'States.Format($.fixed.endingLinks, $.link.url, $.fixed.outcomes)',
  });
  const setup = word(scope, 'Word the set-up', {
    what: "'setup broken'",
    about: '$.setup.about',
    quote: SETUP,
    links: '$.fixed.setupLinks',
  });
  // A custom notification of AWS's chat integration, which drops a message in any other form.
  const chat = new Pass(scope, 'Write for chat', {
    parameters: {
      version: '1.0',
      source: 'custom',
      content: {
        textType: 'client-markdown',
        'title.$': '$.words.title',
        'description.$': 'States.Format($.fixed.chat, $.words.quote, $.words.links)',
      },
    },
    resultPath: '$.chat',
  });
  const publish = new SnsPublish(scope, 'Publish', {
    topic,
    subject: JsonPath.stringAt('$.words.subject'),
    messagePerSubscriptionType: true,
    // SNS takes only strings here. An SMS holds 1,600 characters, which a cause may exceed.
    message: TaskInput.fromObject({
      'default.$': 'States.JsonToString($.chat)',
      'email.$': 'States.Format($.fixed.email, $.words.title, $.words.quote, $.words.links)',
      'sms.$': 'States.Format($.fixed.sms, $.words.title, $.words.links)',
    }),
    taskTimeout: Timeout.duration(Duration.seconds(15)),
  });
  // About 10 minutes, after which the execution fails and an alarm says so.
  publish.addRetry({
    errors: [Errors.ALL],
    interval: Duration.seconds(2),
    maxDelay: Duration.seconds(120),
    maxAttempts: 15,
    jitterStrategy: JitterType.FULL,
  });

  chat.next(publish);
  return fixed.next(
    new Choice(scope, 'A notice?')
      .when(hasString(SETUP), setup.next(chat))
      .when(hasString(NOTICE), describeNotice(scope, chat))
      .otherwise(describeEnding(scope, outcomes, linkToExecution(scope, hosts, ending.next(chat)))),
  );
}
