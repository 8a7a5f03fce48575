import { arn } from './account.ts';
import type { Lambda } from './lambda.ts';
import { AwsError, type Parameters, type Service } from './service.ts';

function arnOf({ FunctionName }: Parameters): string {
  return String(FunctionName).startsWith('arn:') ? String(FunctionName) : arn('lambda', `function:${FunctionName}`);
}

/** An error of the function is a reply of 200 with a header. Only Lambda's own are errors of the call. */
function replyTo({ name, message }: Error): object {
  if (name === 'Lambda.ResourceNotFoundException') throw new AwsError(404, 'ResourceNotFoundException', message);
  if (name === 'Lambda.TooManyRequestsException') throw new AwsError(429, 'TooManyRequestsException', message);
  const Payload = message.startsWith('{') ? JSON.parse(message) : { errorType: name, errorMessage: message };
  return { Payload, FunctionError: 'Unhandled' };
}

/** The Lambda API. */
export function lambdaApi(lambda: Lambda): Service {
  return {
    GetFunctionConfiguration: {
      subject: (parameters) => ({ resource: arnOf(parameters) }),
      run(parameters) {
        const FunctionArn = arnOf(parameters);
        const found = lambda.functionAt(FunctionArn);
        if (!found) throw new AwsError(404, 'ResourceNotFoundException', `Function not found: ${FunctionArn}`);
        return { FunctionName: found.name, FunctionArn, Environment: { Variables: found.environment } };
      },
    },
    Invoke: {
      subject: (parameters) => ({ resource: arnOf(parameters) }),
      target: (parameters) => arnOf(parameters).split(':')[6],
      run: (parameters, caller) =>
        lambda
          .invoke(arnOf(parameters), JSON.parse(String(parameters.Payload || '{}')), caller)
          .then((Payload) => ({ Payload }), replyTo),
    },
  };
}
