import { EKSClient } from '@aws-sdk/client-eks';
import { expect, test } from 'vitest';
import { signEksToken } from '../../functions/aws/eks.ts';

test.each([
  ['us-east-1', 'sts.us-east-1.amazonaws.com'],
  ['ap-southeast-9', 'sts.ap-southeast-9.amazonaws.com'],
  ['us-gov-west-1', 'sts.us-gov-west-1.amazonaws.com'],
  ['cn-northwest-1', 'sts.cn-northwest-1.amazonaws.com.cn'],
  ['eusc-de-east-1', 'sts.eusc-de-east-1.amazonaws.eu'],
  ['us-iso-east-1', 'sts.us-iso-east-1.c2s.ic.gov'],
  ['us-isob-east-1', 'sts.us-isob-east-1.sc2s.sgov.gov'],
  ['eu-isoe-west-1', 'sts.eu-isoe-west-1.cloud.adc-e.uk'],
  ['us-isof-south-1', 'sts.us-isof-south-1.csp.hci.ic.gov'],
])('a token that is signed in %s is for %s', async (region, host) => {
  const credentials = { accessKeyId: 'made-up', secretAccessKey: 'made-up' };
  const token = await signEksToken('prod', { credentials, region, sha256: new EKSClient({ region }).config.sha256 });
  expect(new URL(Buffer.from(token.split('.')[1], 'base64url').toString()).host).toBe(host);
});
