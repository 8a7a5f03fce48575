import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LifecycleState } from '@aws-sdk/client-auto-scaling';
import { expect, test } from 'vitest';
import * as states from '../../functions/model/lifecycle-states.ts';
import { ROOT } from '../support/command.ts';

// AWS lists Quarantined, and says that it is not used.
const ALL = Object.values(LifecycleState).filter((state) => state !== 'Quarantined');

test("the table has each of the SDK's states, and no other", () => {
  expect(Object.keys(states.LIFECYCLE_STATES).sort()).toEqual(ALL.toSorted());
});

test.each([
  ['isServing', /^InService$/],
  ['isLaunching', /^Pending/],
  ['isCapacity', /^(InService|Pending|(Replacing)?RootVolume)/],
  ['isResting', /^Warmed:(Stopped|Running|Hibernated)$/],
  ['isStopped', /^Warmed:Stopped$/],
  ['isWarming', /^Warmed:Pending(:Wait|:Proceed)?$/],
  ['isOnStandby', /Standby$/],
  ['isRetained', /:Retained$/],
  ['isDeparting', /Terminat|Detach|:Retained$/],
  ['isWaiting', /:Wait$/],
  ['isLeavingService', /^(Terminating|Warmed:Pending)(:Wait)?$/],
])('%s holds for the states that match %s, and for none that is unknown', (question, pattern) => {
  const holding = [...ALL, 'Unheard-of', 'constructor'].filter((state) => Reflect.get(states, question)({ state }));
  expect(holding).toEqual(ALL.filter((state) => pattern.test(state)));
});

test('each wait has a state before it, with the same moves ahead', () => {
  for (const state of ALL.filter((it) => it.endsWith(':Wait')))
    expect(states.movesAhead({ state: state.replace(':Wait', '') })).toEqual(states.movesWaiting({ state }));
});

test('no other module of the product spells a state', () => {
  const spelling = ['functions', 'infra', 'statemachines']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts'))
    .filter((file) =>
      /['/(^](InService|Terminating|Warmed)\b|:(Wait|Retained)\b/.test(readFileSync(join(ROOT, file), 'utf8')),
    );
  expect(spelling).toEqual(['functions/model/lifecycle-states.ts']);
});
