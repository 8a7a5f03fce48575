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
  readonly tags?: Readonly<Record<string, string>>;
}

/** One action of an API. */
export interface Operation {
  /** Absent for an action that IAM cannot limit to a resource. */
  subject?(parameters: Parameters): Subject;
  /** The instance or object that the report names. */
  target?(parameters: Parameters): string | undefined;
  run(parameters: Parameters): object;
}

/** An API, by action. */
export type Service = Readonly<Record<string, Operation>>;
