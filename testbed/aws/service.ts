/** An error that an AWS API returns. `code` is its name on the wire. */
export class AwsError extends Error {
  override readonly name = 'AwsError';
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** An error as a Step Functions task sees it: Retry and Catch match its name, and its message is the Cause. */
export function taskError(name: string, cause: string): Error {
  return Object.assign(new Error(cause), { name });
}

/** A call's parameters, by their names in the API. */
export type Parameters = Readonly<Record<string, unknown>>;

/** What a call is about, as IAM sees it. */
export interface Subject {
  readonly resource: string;
  /** The right that is checked, where that is not the call's own. */
  readonly right?: string;
  readonly tags?: Readonly<Record<string, string>>;
  /** The keys of the tags that the call sets or removes. */
  readonly tagKeys?: readonly string[];
}

/** One action of an API. */
export interface Operation {
  /** Absent for an action that IAM cannot limit to a resource. */
  subject?(parameters: Parameters): Subject | Subject[];
  /** The instance or object that the report names. */
  target?(parameters: Parameters): string | undefined;
  /** A promise is a reply that waits on the clock. */
  run(parameters: Parameters, caller: string): object | Promise<object>;
}

/** An API, by action. */
export type Service = Readonly<Record<string, Operation>>;

/** The error of the query APIs for a request that makes no sense. */
export function invalid(message: string): AwsError {
  return new AwsError(400, 'ValidationError', message);
}

/** A parameter that is a list. An empty one means the same as none. */
export function listOf<T = string>(parameter: unknown): T[] {
  return Array.isArray(parameter) ? parameter : [];
}

/** Whether a list of names, which selects everything when it is empty, selects this one. */
export function selects(names: unknown, name: string): boolean {
  return listOf(names).length === 0 || listOf(names).includes(name);
}

/** One page of a list, and the token for the next. */
export function page<T>(items: readonly T[], token: unknown, size: unknown, most: number): [T[], string | undefined] {
  const [start, length] = [Number(token ?? 0), Number(size ?? most)];
  if (!Number.isInteger(start)) throw new AwsError(400, 'InvalidNextToken', `The token '${token}' is invalid.`);
  if (!(length >= 1 && length <= most)) throw invalid(`The size of a page must be from 1 to ${most}, not ${size}`);
  const end = start + length;
  return [items.slice(start, end), end < items.length ? String(end) : undefined];
}
