/** The made-up account that a run deploys to. */
export const ACCOUNT = '111122223333';
export const REGION = 'us-east-1';

/** The ARN of a regional resource in that account. */
export function arn(service: string, resource: string): string {
  return `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
}
