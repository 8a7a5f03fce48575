// An execution's history as GetExecutionHistory gives it, made from the interpreter's events.
import type { ExecutionRecord } from '../report/report.ts';
import type { StateMachine } from './interpreter.ts';
import { invalid, type Parameters } from './service.ts';

/** A long run's states would fill the memory. */
const MOST_KEPT = 200;
const ENDS: Readonly<Record<string, string>> = {
  SUCCEEDED: 'Succeeded',
  FAILED: 'Failed',
  ABORTED: 'Aborted',
  TIMED_OUT: 'TimedOut',
};

type EventLog = ReturnType<StateMachine['run']>['eventLogs'] extends AsyncGenerator<infer Log> ? Log : never;
type Details = Readonly<Record<string, unknown>>;
type Event = { readonly id: number; readonly at: number; readonly type: string; readonly details: Details };

const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

function onTheWire({ id, at, type, details }: Event): object {
  const kind = /State(Entered|Exited)$/.exec(type)?.[0] ?? type;
  const fields = Object.entries(details).flatMap(([key, value]) => (value == null ? [] : [[key, asText(value)]]));
  const key = `${kind.replace(/^./, (first) => first.toLowerCase())}EventDetails`;
  return { id, previousEventId: id - 1, timestamp: at / 1000, type, [key]: Object.fromEntries(fields) };
}

/** The latest events of one execution. A task's own events lack their parameters and results. */
export class History {
  readonly #events: Event[] = [];
  #count = 0;
  #caught = false;

  constructor(input: string) {
    this.#add('ExecutionStarted', { input });
  }

  /** Adds what one of the interpreter's events stands for. */
  note(event: EventLog): void {
    if (!('state' in event)) return;
    const { name, type, input, output } = event.state;
    const isTask = type === 'Task';
    if (event.type === 'StateEntered') this.#add(`${type}StateEntered`, { name, input });
    if (isTask && (event.type === 'StateEntered' || event.type === 'StateRetried')) {
      for (const step of ['TaskScheduled', 'TaskStarted']) this.#add(step);
    }
    if (isTask && event.type === 'StateFailed') {
      this.#add(event.Error === 'States.Timeout' ? 'TaskTimedOut' : 'TaskFailed', {
        error: event.Error,
        cause: event.Cause,
      });
    }
    if (event.type === 'StateExited') {
      if (isTask && !this.#caught) this.#add('TaskSucceeded');
      this.#add(`${type}StateExited`, { name, output });
    }
    this.#caught = event.type === 'StateCaught';
  }

  /** Adds the last event. */
  end({ status, output, error, cause }: ExecutionRecord): void {
    this.#add(`Execution${ENDS[status]}`, { output, error, cause });
  }

  /** GetExecutionHistory. A token is an event's id, so that it holds while the history grows. */
  page({ reverseOrder, maxResults, nextToken }: Parameters): object {
    const size = Number(maxResults || 100);
    if (size > 1000) throw invalid(`The size of a page must be up to 1000, not ${size}`);
    const step = reverseOrder ? -1 : 1;
    const first = Number(nextToken ?? (reverseOrder ? this.#count : 1));
    const exists = (id: number): boolean => id >= 1 && id <= this.#count;
    const ids = Array.from({ length: size }, (_, index) => first + index * step).filter(exists);
    const events = ids.map((id) => {
      const event = this.#events.find((it) => it.id === id);
      if (!event) throw new Error(`The testbed keeps only the last ${MOST_KEPT} events of a history`);
      return onTheWire(event);
    });
    const next = first + size * step;
    return { events, nextToken: exists(next) ? String(next) : undefined };
  }

  #add(type: string, details: Details = {}): void {
    this.#events.push({ id: ++this.#count, at: Date.now(), type, details });
    if (this.#events.length > MOST_KEPT) this.#events.shift();
  }
}
