// `lambda.ts` and `load-balancers.ts` are left out, because they are loaded only when they are needed.
export * from './activities.ts';
export * from './client.ts';
export * from './ec2.ts';
export * from './eks.ts';
export * from './group-writes.ts';
export * from './groups.ts';
export * from './lifecycle-action.ts';
export * from './step-functions.ts';
