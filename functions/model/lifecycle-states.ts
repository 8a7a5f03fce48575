// What each lifecycle state of Auto Scaling means to us. No other module spells one.
import type { Transition } from '../contract.ts';
import type { Member } from './aws.ts';

/** A move that one of our hooks can hold. */
export type Move = { readonly transition: Transition; readonly origin?: string; readonly destination: string };

type Stage = 'launching' | 'serving' | 'renewing' | 'standby' | 'warming' | 'resting' | 'departing' | 'retained';

interface Meaning {
  readonly stage: Stage;
  /** The moves that the instance may be in, whose hooks it has yet to reach. */
  readonly ahead?: readonly Move[];
  /** Those whose hooks it may be waiting at. Only a call about the action tells whether ours is among them. */
  readonly waiting?: readonly Move[];
}

const GROUP = 'AutoScalingGroup';
const INTO_SERVICE: Move[] = [{ transition: 'launch', destination: GROUP }];
const OUT_OF_GROUP: Move[] = [{ transition: 'terminate', origin: GROUP, destination: 'EC2' }];
const OUT_OF_POOL: Move[] = [{ transition: 'terminate', origin: 'WarmPool', destination: 'EC2' }];
const NEW_ROOT_VOLUME: Move[] = [{ transition: 'terminate', origin: GROUP, destination: GROUP }];
/** The state does not say whether the instance returns to the pool or is new. */
const INTO_POOL: Move[] = [
  { transition: 'terminate', origin: GROUP, destination: 'WarmPool' },
  { transition: 'launch', origin: 'EC2', destination: 'WarmPool' },
];

/** Every state that Auto Scaling uses. */
export const LIFECYCLE_STATES: Readonly<Record<string, Meaning>> = {
  Pending: { stage: 'launching', ahead: INTO_SERVICE },
  'Pending:Wait': { stage: 'launching', waiting: INTO_SERVICE },
  'Pending:Proceed': { stage: 'launching' },
  InService: { stage: 'serving' },
  ReplacingRootVolume: { stage: 'renewing', ahead: NEW_ROOT_VOLUME },
  'ReplacingRootVolume:Wait': { stage: 'renewing', waiting: NEW_ROOT_VOLUME },
  'ReplacingRootVolume:Proceed': { stage: 'renewing' },
  RootVolumeReplaced: { stage: 'renewing' },
  EnteringStandby: { stage: 'standby' },
  Standby: { stage: 'standby' },
  Terminating: { stage: 'departing', ahead: OUT_OF_GROUP },
  'Terminating:Wait': { stage: 'departing', waiting: OUT_OF_GROUP },
  'Terminating:Proceed': { stage: 'departing' },
  'Terminating:Retained': { stage: 'retained' },
  Terminated: { stage: 'departing' },
  Detaching: { stage: 'departing' },
  Detached: { stage: 'departing' },
  'Warmed:Pending': { stage: 'warming', ahead: INTO_POOL },
  'Warmed:Pending:Wait': { stage: 'warming', waiting: INTO_POOL },
  'Warmed:Pending:Proceed': { stage: 'warming' },
  'Warmed:Pending:Retained': { stage: 'retained' },
  'Warmed:Stopped': { stage: 'resting' },
  'Warmed:Running': { stage: 'resting' },
  'Warmed:Hibernated': { stage: 'resting' },
  'Warmed:Terminating': { stage: 'departing', ahead: OUT_OF_POOL },
  'Warmed:Terminating:Wait': { stage: 'departing', waiting: OUT_OF_POOL },
  'Warmed:Terminating:Proceed': { stage: 'departing' },
  'Warmed:Terminating:Retained': { stage: 'retained' },
  'Warmed:Terminated': { stage: 'departing' },
};

type InState = Pick<Member, 'state'>;
type Question = (member: InState) => boolean;

function inStage(...stages: Stage[]): Question {
  return ({ state }) => stages.some((stage) => stage === LIFECYCLE_STATES[state]?.stage);
}

/** In service. */
export const isServing: Question = inStage('serving');
/** On its way into service. */
export const isLaunching: Question = inStage('launching');
/** Counted toward desired capacity. */
export const isCapacity: Question = inStage('launching', 'serving', 'renewing');
/** At rest in the warm pool. */
export const isResting: Question = inStage('resting');
/** At rest there, and to boot afresh when it leaves. */
export const isStopped: Question = ({ state }) => state === 'Warmed:Stopped';
/** On its way into the warm pool. */
export const isWarming: Question = inStage('warming');
/** In the warm pool, or on its way there. */
export const isWarm: Question = inStage('warming', 'resting');
/** It may be about to stop or reboot, and to come back afterwards. */
export const isPausing: Question = inStage('warming', 'renewing');
/** In standby, or on its way there. */
export const isOnStandby: Question = inStage('standby');
/** Kept by its group's lifecycle policy. */
export const isRetained: Question = inStage('retained');
/** Leaving the group for good, or retained on the way. */
export const isDeparting: Question = inStage('departing', 'retained');

/** The moves whose hooks an instance may be about to reach. */
export const movesAhead = ({ state }: InState): readonly Move[] => LIFECYCLE_STATES[state]?.ahead ?? [];

/** The moves whose hooks may be holding an instance. */
export const movesWaiting = ({ state }: InState): readonly Move[] => LIFECYCLE_STATES[state]?.waiting ?? [];

/** Held at a hook, ours or not. */
export const isWaiting: Question = (member) => movesWaiting(member).length > 0;

/** It may be leaving service for the pool or for good, with its drain open or still to come. */
export const isLeavingService: Question = (member) =>
  [...movesAhead(member), ...movesWaiting(member)].some((move) => move.origin === GROUP && move.destination !== GROUP);
