// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { annotated, aPdb, at, checkPass, doNotDisrupt, playPass, pod } from '../support/drain.ts';

const WEB = 'default/Deployment/web';
const WAIT = { since: at(0), until: at(900), limit: 'timeout' };

/** A rotation's drain at 10 s, whose pods are `cleared` until a time, and of which `web` may be `kept`. */
function scene({ cleared = ['web'], kept, until = 25, ...rest } = {}) {
  const clearance = { cleared: new Set(cleared), kept: new Map(kept && [['web', { workload: WEB, ...kept }]]), until: at(until) };
  return { drain: { kind: 'rotation', action: undefined }, pods: [pod('web')], seen: { clearance }, ...rest };
}

describe("a rotation's drain", () => {
  const LATE = { at: 48 * 3600 - 40, until: 48 * 3600 };
  const forced = { node: annotated('force', 'true') };

  test.each([
    ['evicts a pod that is cleared', scene(), { did: ['evict web'] }],
    ['holds a pod that has not been weighed', scene({ cleared: [] }), { did: [], verdicts: { web: 'hold: unchecked' } }],
    ['holds a pod whose clearance has run out', scene({ until: 10 }), { did: [], verdicts: { web: 'hold: unchecked' } }],
    ['holds a kept replica, and names its workload', scene({ kept: {} }), { did: [], words: { web: `a Ready replica that ${WEB} cannot spare` } }],
    ["holds it until its workload's limit", scene({ kept: { wait: WAIT } }), { until: { web: at(900) } }],
    ['does not evict it after that limit either', scene({ kept: { wait: WAIT }, at: 901, until: 910 }), { did: [] }],
    ['evicts the other pods meanwhile', scene({ kept: {}, cleared: ['web', 'api'], pods: [pod('web'), pod('api')] }), { did: ['evict api'] }],
    ['still honours the budget of a pod that is cleared', scene({ pdbs: [aPdb()] }), { deleted: [], verdicts: { web: 'hold: refused' } }],
    ['evicts a kept replica from a forced Node', scene({ kept: {}, ...forced }), { did: ['evict web'] }],
    ['waits for a pod to be weighed even on a forced Node', scene({ cleared: [], ...forced }), { did: [] }],
    ['evicts nothing from a paused Node, however near the deadline', scene({ node: annotated('pause', 'true'), ...LATE }), { did: [] }],
    ['evicts no critical pod while an ordinary one stays, however near the deadline',
      scene({ cleared: ['web', 'dns'], kept: {}, pods: [pod('web'), pod('dns', { critical: true })], ...LATE }), { did: [] }],
    ['gives up at the limit of a pod that stays, though a kept replica is waiting too',
      scene({ kept: {}, cleared: ['web', 'api'], pods: [pod('web'), pod('api', doNotDisrupt())], at: 900, until: 910 }),
      { outcome: 'retained', limit: 'timeout' }],
  ])('%s', checkPass);

  test('records the eviction of a kept replica as an override', () => {
    expect(playPass(scene({ kept: {}, ...forced })).asked.evict).toMatchObject([{ forced: true, limit: 'force' }]);
  });

  test.each([
    ['warns of a kept replica whose workload is short', { wait: WAIT }, true],
    ['does not warn of one that is only waiting for its turn', {}, false],
  ])('%s', (_title, kept, warns) => {
    expect(JSON.stringify(playPass(scene({ kept, at: 60, until: 70 })).asked).includes(WEB)).toBe(warns);
  });
});
