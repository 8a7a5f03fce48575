// The only way into a drain for a launch or a rotation.
export { drainNode } from './driver.ts';
