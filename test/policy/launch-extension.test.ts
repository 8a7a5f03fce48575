// Times are seconds from the start of the launch in question, whose launch.timeout is 600 s unless a row says otherwise.
import { describe, expect, test } from 'vitest';
import { cutoffOf, isHeartbeatDue } from '../../functions/policy/deadlines.ts';
import { extensionOf } from '../../functions/policy/launch/extension.ts';
import { extended } from '../../functions/policy/launch/launch.ts';
import { aLaunch, at, frozen } from '../support/policy.ts';

const NEW = 'Launching a new EC2 instance';
const activity = (from, to, more) => ({ description: NEW, startedAt: at(from), endedAt: to && at(to), ...more });
const abandoned = (from, to, description = NEW) => activity(from, to, { abandoned: true, description });
const succeeded = (from, to, description = NEW) => activity(from, to, { succeeded: true, description });
const last = abandoned(-700, -100);

describe('a launch', () => {
  test.each([
    ['that is the first gets no more time', [], undefined],
    ['that follows an abandoned one gets twice its time', [last], 1200],
    ['that follows an extended one gets twice that', [abandoned(-1210, -10), abandoned(-1820, -1220)], 2400],
    ['gets an hour at most', [abandoned(-2410, -10)], 3600],
    ['gets no less than a launch.timeout that is longer', [abandoned(-7210, -10)], undefined, 7200],
    ['gets no less than launch.timeout after one that was abandoned early', [abandoned(-70, -10)], undefined],
    ['counts one from before launch.timeout was raised', [last], 1200, 900],
    ['counts one whose activity ended only after it began', [abandoned(-605, 40)], 1210],
    ['counts one whose activity has yet to end', [abandoned(-605, undefined)], 1210],
    ['counts one that came from the pool', [abandoned(-700, -100, `${NEW} from warm pool`)], 1200],
    ['does not count one that was bound for the pool', [abandoned(-700, -100, `${NEW} into warm pool`)], undefined],
    ['does not follow one that ran beside it', [abandoned(-500, 100)], undefined],
    ['does not follow one that began later', [abandoned(5, 605)], undefined],
    ['does not follow one that is more than 6 hours old', [abandoned(-21_601, -21_000)], undefined],
    ['does not follow one that a success has followed', [succeeded(-90, -30), last], undefined],
    ['follows it although a quicker launch beside it succeeded', [succeeded(-110, -50), last], 1200],
    ['follows it although a sibling has succeeded since', [succeeded(-90, 300), last], 1200],
    ['follows it although a launch failed in between', [activity(-90, -89), last], 1200],
    ['follows it although an instance warmed in between', [succeeded(-90, -30, `${NEW} into warm pool`), last], 1200],
    ['follows it although an instance was terminated', [succeeded(-90, -30, 'Terminating EC2 instance'), last], 1200],
  ])('%s', (_title, activities, seconds, timeoutSeconds = 600) => {
    expect(extensionOf(aLaunch({ launch: { timeoutSeconds } }), frozen(activities))?.seconds).toBe(seconds);
  });
});

describe('an extended launch', () => {
  const change = extended(aLaunch(), { seconds: 1200, note: 'Why.' });

  test.each([
    ['in the pass that extends it', { ...aLaunch(), ...change }],
    ['in a later pass', aLaunch({ state: change.state })],
  ])('has its time, its heartbeats and its note %s', (_title, launch) => {
    expect([cutoffOf(launch), isHeartbeatDue(launch, at(1199))]).toEqual([at(1200), true]);
    expect(launch.state.warnings).toEqual(['Why.']);
  });

  test("ends within the hook's own limit", () => {
    const hook = { heartbeatSeconds: 30, globalSeconds: 3000 };
    expect(cutoffOf(aLaunch({ state: { extendedSeconds: 3600, hook } }))).toBe(at(2695));
  });
});
