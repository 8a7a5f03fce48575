import { afterAll, expect, test } from 'vitest';
import { runRotationChaos } from '../../testbed/chaos/run.ts';
import { Rig } from '../../testbed/rig.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

test.for([1, 6, 8])('seed %i of rotations keeps the promises', async (seed, { signal }) => {
  expect((await runRotationChaos(seed, { rig, signal })).broken).toEqual([]);
});
