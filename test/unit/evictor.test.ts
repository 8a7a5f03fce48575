import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Evictor } from '../../functions/drain/evictor.ts';
import { ClusterError } from '../../functions/kubernetes/cluster-error.ts';
import { aBudget, aDrain, aPod, at } from '../support/drain.ts';

const REFUSED = { is: 'refused', reason: 'needs 1 healthy pod' };
const pods = ['a', 'b', 'c'].map((name) => aPod({ name }));

function setUp(evict, drain = aDrain()) {
  const budgets = new Map([['web', aBudget()]]);
  const cluster = {
    evict: vi.fn(evict),
    delete: vi.fn(async () => true),
    budgets: async () => ({}),
    podsUnder: async () => pods,
  };
  return { drain, cluster, budgets, evictor: new Evictor(drain, cluster, { follow: () => budgets }) };
}
const namesIn = (call) => call.mock.calls.map(([pod]) => pod.name);

beforeEach(() => vi.setSystemTime(at(1000)));
afterEach(() => vi.useRealTimers());

test('overrides a budget one pod at a time', async () => {
  const { evictor, cluster } = setUp(async () => REFUSED);
  await evictor.signal(pods);
  expect(cluster.delete.mock.calls).toEqual([[pods[0], undefined]]);
});

test('overrides every pod at once for the deadline', async () => {
  const { evictor, cluster } = setUp(async () => REFUSED, aDrain({ deadlineSeconds: 1040 }));
  await evictor.signal(pods);
  expect(namesIn(cluster.delete)).toEqual(['a', 'b', 'c']);
});

test('never deletes a pod whose eviction met a fault, and still evicts the others', async () => {
  const { evictor, cluster, drain } = setUp(async ({ name }) => {
    if (name === 'a') throw new ClusterError('forbidden', { code: 403 });
    return { is: 'accepted' };
  });
  await expect(evictor.signal(pods)).rejects.toThrow('forbidden');
  expect([drain.memory.evicted, namesIn(cluster.delete)]).toEqual([2, []]);
});

test('takes an eviction that got no answer to have begun the grace period', async () => {
  const { evictor, drain } = setUp(() => Promise.reject(new ClusterError('no answer')));
  await expect(evictor.signal([aPod({ graceSeconds: 43_200 })])).rejects.toThrow('no answer');
  expect(drain.memory.graceEndsAt).toBe(at(44_200));
});

test('asks again only when the budget has room, and only once for each change', async () => {
  const { evictor, cluster, budgets } = setUp(async () => REFUSED, aDrain({ timeoutSeconds: null }));
  await evictor.signal(pods);
  await evictor.signal(pods);
  expect(namesIn(cluster.evict)).toEqual(['a', 'b', 'c']);
  budgets.set('web', aBudget({ resourceVersion: '2', disruptionsAllowed: 1 }));
  await evictor.signal(pods.slice(0, 2));
  await evictor.signal(pods.slice(0, 1));
  expect(namesIn(cluster.evict)).toEqual(['a', 'b', 'c', 'a']);
});

test('has at most 20 evictions in flight', async () => {
  let [open, most] = [0, 0];
  const { evictor, drain } = setUp(async () => {
    most = Math.max(most, ++open);
    await new Promise(setImmediate);
    open--;
    return { is: 'accepted' };
  });
  await evictor.signal(Array.from({ length: 110 }, (_, index) => aPod({ name: `pod-${index}` })));
  expect([most, drain.memory.evicted]).toEqual([20, 110]);
});
