// What a failed call to AWS means to an operator, and what to do about it.
import { isTransientError } from '@smithy/service-error-classification';
import { isThrottled } from '../../functions/aws/client.ts';
import { describeError } from '../../functions/model/index.ts';
import { InputError } from '../../infra/config/input-error.ts';
import type { Target } from './target.ts';

const NO_CREDENTIALS = /^Could not load credentials from any providers/;
const NO_LOGIN = /^(Credentials|Token)ProviderError$/;
const BAD_LOGIN = /^(ExpiredToken|InvalidClientTokenId|UnrecognizedClient|InvalidSignature|SignatureDoesNotMatch)/;

/** A fault that may clear by itself, so that whatever follows an execution tries again. */
export class PassingFault extends InputError {}

/** AWS has denied a call. */
export class MissingRight extends InputError {}

function logIn({ profile, usesKeys }: Target): string {
  if (usesKeys) return 'Renew the keys in the environment (AWS_ACCESS_KEY_ID), or unset them, or give --profile.';
  return `Log in again, for example with \`aws sso login${profile ? ` --profile ${profile}` : ''}\`.`;
}

/** The error to show for a call's, where `action` is its name in IAM. One that a caller may expect stays as it is. */
export function explainAwsError(error: unknown, action: string, target: Target): unknown {
  if (!(error instanceof Error)) return error;
  const { name, code, $metadata } = error as Error & { code?: string; $metadata?: { httpStatusCode?: number } };
  const said = describeError(error) || code || name;
  if (NO_CREDENTIALS.test(error.message)) {
    return new InputError('There are no AWS credentials. Give --profile, or log in, for example with `aws sso login`.');
  }
  if (NO_LOGIN.test(name) || BAD_LOGIN.test(name)) {
    return new InputError(`Your AWS login has expired, or is not valid: ${said}\n${logIn(target)}`);
  }
  if (name.startsWith('AccessDenied')) {
    // It may be another: a listing of stacks needs two rights, and a profile may have to assume a role.
    const denied = /perform: ([\w-]+:\w+)/.exec(error.message)?.[1] ?? action;
    const fix = 'Ask for it, or give another --profile. docs/security.md lists the rights of each command.';
    return new MissingRight(`You lack the AWS right ${denied}. AWS says: ${error.message}\n${fix}`);
  }
  if (name === 'StateMachineDoesNotExist') return new InputError(`${said}. See whether the stack has been deleted.`);
  if (isThrottled(error)) return new PassingFault(`AWS throttles ${action}. Try again in a minute.`);
  if (!$metadata?.httpStatusCode) {
    const fix = 'Check the region, your network, and any AWS_ENDPOINT_URL or HTTPS_PROXY.';
    return new PassingFault(`Cannot reach AWS in ${target.region} for ${action}: ${said}. ${fix}`);
  }
  // By its name alone: the SDK calls any answer transient that has made it correct its clock.
  const mayPass = $metadata.httpStatusCode >= 500 || isTransientError({ name } as never);
  return mayPass ? new PassingFault(`AWS failed to answer ${action}: ${said}. Try again.`) : error;
}
