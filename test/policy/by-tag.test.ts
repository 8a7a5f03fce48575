import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS, HOOKS_TAG, matches } from '../../functions/contract.ts';
import { planHooks } from '../../functions/policy/by-tag/hooks.ts';
import { candidateOf, entryInForce, needsProof, toVisit } from '../../functions/policy/by-tag/visits.ts';
import { ownershipByTag, ownershipOf } from '../../functions/policy/ownership.ts';
import { decideTurn, reasonToPause, settingsByEntry } from '../../functions/policy/rotation/index.ts';
import { digest } from '../../functions/state/execution-names.ts';
import { anyHooksTag, formatHooksTag, hooksTagOf } from '../../functions/state/hooks-tag.ts';

const NOW = Date.parse('2027-01-05T10:00:00Z');
const MINUTE = 60_000;
const STACKS = JSON.stringify({ version: 1, ...DEFAULT_SETTINGS });
const OURS = JSON.stringify({ version: 1, byTag: true, ...DEFAULT_SETTINGS });

test.each([
  ['every tag', { a: '1', b: '2' }, { a: '1', b: '2', c: '3' }, true],
  ['one of two tags', { a: '1', b: '2' }, { a: '1' }, false],
  ['a value in another case', { a: 'x' }, { a: 'X' }, false],
  ['any value', { a: '*' }, { a: 'x' }, true],
  ['an empty value, where any will do', { a: '*' }, { a: '' }, true],
  ['no such tag, where any value will do', { constructor: '*' }, {}, false],
  ["a node group's tag that the entry does not name", { a: '*' }, { a: 'x', 'eks:nodegroup-name': 'n' }, false],
  ["a node group's tag that the entry names", { 'eks:nodegroup-name': '*' }, { 'eks:nodegroup-name': 'n' }, true],
])('a group with %s', (_title, wanted, tags, expected) => expect(matches(wanted, tags)).toBe(expected));

describe('our tag', () => {
  test.each([
    ['prod proven 0123456789ab', { cluster: 'prod', proven: true, hooks: '0123456789ab' }],
    ['prod unproven 2027-01-05T10:00:00Z', { cluster: 'prod', proven: false, hooks: NOW }],
  ])('is stored as %s', (value, tag) => {
    expect(formatHooksTag(tag)).toBe(value);
    expect(anyHooksTag({ tags: { [HOOKS_TAG]: `${value} later` } })).toEqual(tag);
  });

  // IAM asks for the name and a space.
  test.each(['', 'prod', 'production proven 0123456789ab'])('is not ours with the value "%s"', (value) => {
    expect(hooksTagOf({ tags: { [HOOKS_TAG]: value } }, 'prod')).toBeUndefined();
  });
});

describe('whose a group is', () => {
  const on = (minutes, power = 'on') => ({ power, launchedAt: NOW - minutes * MINUTE });
  const judge = (
    decide,
    { ids = [], state = 'InService', tags = {}, nodes = ['i-9'], days = 30, instance = on(11) },
  ) => {
    const group = { name: 'g', tags, instances: ids.map((id) => ({ id, state })) };
    const instances = new Map(ids.map((id) => [id, instance]));
    const evidence = { clusterName: 'prod', nodes: new Set(nodes), createdAt: NOW - days * 1440 * MINUTE, instances };
    return decide(group, evidence, NOW).is;
  };
  const [theirs, ours] = [{ 'kubernetes.io/cluster/other': 'owned' }, { 'kubernetes.io/cluster/prod': 'owned' }];

  test.each([
    ['one Node among its instances', { ids: ['i-1', 'i-9'], tags: theirs }, 'proven', 'proven'],
    ['no instance', {}, 'possible', 'possible'],
    ['a young instance', { ids: ['i-1'], instance: on(9) }, 'possible', 'possible'],
    ['an instance that is off', { ids: ['i-1'], instance: on(60, 'off') }, 'possible', 'possible'],
    ['an old instance that is still launching', { ids: ['i-1'], state: 'Pending:Wait' }, 'possible', 'possible'],
    ['an old instance, in a new cluster', { ids: ['i-1'], nodes: [], days: 0.5 }, 'possible', 'possible'],
    ['an old instance that is no Node', { ids: ['i-1'], tags: ours }, 'foreign', 'foreign'],
    ["another cluster's tag", { tags: theirs }, 'possible', 'foreign'],
    ["eksctl's tag for another cluster", { tags: { 'alpha.eksctl.io/cluster-name': 'b' } }, 'possible', 'foreign'],
    ['the tags of both clusters', { tags: { ...theirs, ...ours } }, 'possible', 'possible'],
    ["another stack's hooks", { tags: { [HOOKS_TAG]: 'other unproven x' } }, 'possible', 'foreign'],
    [
      "those, and only this cluster's tag",
      { tags: { [HOOKS_TAG]: 'other unproven x', ...ours } },
      'possible',
      'possible',
    ],
    ['those, and both tags', { tags: { [HOOKS_TAG]: 'other unproven x', ...ours, ...theirs } }, 'possible', 'foreign'],
    ['a Node in another cluster', { tags: { [HOOKS_TAG]: 'other proven x', ...ours } }, 'possible', 'foreign'],
  ])('with %s', (_title, seen, byName, byTag) => {
    expect([judge(ownershipOf, seen), judge(ownershipByTag, seen)]).toEqual([byName, byTag]);
  });
});

describe("a group's hooks", () => {
  const hook = (kind, metadata, more) => ({
    ...{ name: `eks-node-lifecycle-prod-${kind}`, metadata, heartbeatSeconds: 1800 },
    ...{ holdsTerminations: kind.startsWith('terminate'), abandons: false, ...more },
  });
  const pair = (metadata, suffix = '', more = {}) =>
    ['terminate', 'launch'].map((it) => hook(it + suffix, metadata, more));
  const [own, stacks, interim] = [pair(OURS), pair(STACKS), pair(OURS, '-interim')];
  const [USUAL, INTERIM] = ['terminate launch', 'terminate-interim launch-interim'];
  const another = { ...hook('terminate'), name: 'eks-node-lifecycle-other-terminate' };
  const [unwanted, named] = [{ metadata: undefined }, { isNamed: true }];

  test.each([
    ['are added', [another], {}, USUAL, '', 'settled'],
    ['stay as they are', own, {}, '', '', 'settled'],
    ['get back one that was deleted', own.slice(0, 1), {}, 'launch', '', 'settled'],
    ['get new settings', pair(OURS.replace('900', '60')), {}, USUAL, '', 'settled'],
    ['get back their default result', pair(OURS, '', { abandons: true }), {}, USUAL, '', 'settled'],
    ['get back their timeout', pair(OURS, '', { heartbeatSeconds: 30 }), {}, USUAL, '', 'settled'],
    ['get the settings that they were created without', pair(undefined), {}, USUAL, '', 'settled'],
    ['get stand-ins while the stack has yet to delete its own', stacks, {}, INTERIM, '', 'passing'],
    ['wait until it has deleted both', [stacks[0], ...interim], {}, '', '', 'passing'],
    ['come back before the stand-ins go', interim, {}, USUAL, INTERIM, 'settled'],
    [
      'are taken over when no update could still be running',
      [...stacks, ...interim],
      { changingMs: 180 * MINUTE },
      USUAL,
      INTERIM,
      'settled',
    ],
    ['go when it stops matching', [...own, ...interim, another], unwanted, '', `${USUAL} ${INTERIM}`, 'let-go'],
    ["stay if they are the stack's, as after a rollback", [...stacks, ...interim], unwanted, '', INTERIM, 'the-stacks'],
    ['make way for the stack when it is named', own, named, INTERIM, USUAL, 'passing'],
    ['keep their stand-ins until it has created both', [stacks[0], ...interim], named, '', '', 'passing'],
    ['lose them then', [...stacks, ...interim], named, '', INTERIM, 'the-stacks'],
    ['are not added to a named group', [], named, '', '', 'the-stacks'],
  ])('%s', (_title, hooks, more, put, retire, becomes) => {
    const plan = planHooks({ clusterName: 'prod', hooks, isNamed: false, metadata: OURS, changingMs: 0, ...more });
    const names = (some) => some.map(({ name }) => name.replace('eks-node-lifecycle-prod-', '')).join(' ');
    expect([names(plan.put), names(plan.retire), plan.becomes]).toEqual([put, retire, becomes]);
  });
});

describe('a run', () => {
  const entries = [
    { tags: { team: 'a' }, key: 'a', metadata: OURS },
    { tags: { team: '*' }, key: 'any', metadata: '{}' },
  ];
  const candidate = (name, tags, instances = []) =>
    candidateOf({ name, tags, instances }, { clusterName: 'prod', names: ['named'], entries });
  const settled = { team: 'a', [HOOKS_TAG]: `prod proven ${digest(OURS)}` };
  const many = (count, prefix, tags) => Array.from({ length: count }, (_, n) => candidate(`${prefix}-${n}`, tags));
  const visited = (all, minute, suspects = []) =>
    toVisit(all, new Set(suspects), NOW + minute * MINUTE).map(({ group }) => group.name);

  test.each([
    ['a newcomer', candidate('g', { team: 'a' }), true],
    ['a proven group', candidate('g', settled, [{}]), false],
    ['an unproven one that is empty', candidate('g', { team: 'a', [HOOKS_TAG]: 'prod unproven x' }), false],
    ['an unproven one with an instance', candidate('g', { team: 'a', [HOOKS_TAG]: 'prod unproven x' }, [{}]), true],
    ['a named one', candidate('named', { team: 'a' }), false],
    ["one of the app's", candidate('g', { team: 'a', 'eks-node-lifecycle/cluster': 'prod' }), false],
  ])('asks the cluster about %s, or not', (_title, it, expected) => expect(needsProof(it)).toBe(expected));

  test('gives a group that could not be checked no hooks, and takes none away', () => {
    const unchecked = candidate('g', { team: 'a' });
    expect([entryInForce(unchecked), entryInForce(unchecked, true)]).toEqual([undefined, entries[0]]);
  });

  test('visits what needs a change first, the largest first, and few of the rest', () => {
    const all = [
      ...many(300, 'settled', settled),
      ...many(300, 'other', {}),
      candidate('holding', {}, [{ state: 'Terminating:Wait' }]),
      candidate('leaving', { [HOOKS_TAG]: settled[HOOKS_TAG] }),
      candidate('changed', { ...settled, team: 'b' }, [{}, {}]),
      { ...candidate('new', { team: 'a' }, [{}]), ownership: { is: 'proven' } },
      candidate('erased', {}),
    ];
    const names = visited(all, 0, ['erased']);
    expect(names.slice(0, 5)).toEqual(['changed', 'new', 'leaving', 'erased', 'holding']);
    expect(names).toHaveLength(27);
  });

  test.each([
    [3, 1],
    [47, 5],
    [300, 15],
  ])('comes to each of %d settled groups within %d minutes', (count, minutes) => {
    const all = many(count, 'settled', settled);
    expect(new Set(Array.from({ length: minutes }, (_, minute) => visited(all, minute)).flat()).size).toBe(count);
  });
});

describe('a rotation', () => {
  test.each([
    ['its own name', { owner: 'me' }, 'ours'],
    ["its predecessor's", { owner: 'before' }, 'inherited'],
    ["another's", { owner: 'other' }, 'lost'],
    ['none, having run throughout', { run: {} }, 'erased'],
    ['none, before its claim has held', { run: {}, phase: 'claimed' }, 'lost'],
    ['none, after a redrive', { run: { redriven: true } }, 'lost'],
    ['none, after it was stopped', { run: { endedAt: NOW } }, 'lost'],
  ])('that finds %s on its group', (_title, claim, turn) => {
    expect(decideTurn({ execution: 'me', predecessor: 'before', phase: 'drain', ...claim })).toBe(turn);
  });

  test('pauses in a group that has stopped matching', () => {
    const settings = settingsByEntry(undefined, { rotation: { onDrift: true, maxAgeSeconds: 60, windows: [] } });
    expect(reasonToPause({}, { tags: {} }, settings, NOW)).toMatch(/no longer match/);
  });
});
