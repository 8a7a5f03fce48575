import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip, seedState } from '../../functions/model/index.ts';
import { endedState } from '../../functions/state/execution.ts';
import { newWaitState } from '../../functions/state/wait.ts';

const pieces = [
  '<',
  '>',
  '!',
  '@',
  '#',
  '|',
  '`',
  '``',
  'here',
  'https:',
  ' ',
  '\n',
  '\u200b',
  '\u202e',
  '😀',
  '\ud83d',
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 60 }).map((parts) => parts.join(''));

test('whatever the text, what is clipped is one short, well-formed line that a chat shows as it is', async () => {
  await fc.assert(
    fc.property(hostile, fc.integer({ min: 1, max: 80 }), (text, length) => {
      const line = clip(text, length);
      expect([line.length <= length, line.isWellFormed(), clip(line, length)]).toEqual([true, true, line]);
      expect(line).not.toMatch(/[\p{Cc}\p{Cf}]|```|<[!@#]|<https:|<.*\||(^| )@here/u);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(['replicas <= 5 && x > 1', 'got <nil>', 'ask ops@example.com', 'run `kubectl get pdb`', 'app@sha256:0a'])(
  'leaves %s as it is',
  (text) => expect(clip(text)).toBe(text),
);

test('a cause is cut to fit a chat message, and its notes go first', () => {
  const notes = Array.from({ length: 20 }, () => 'n'.repeat(250));
  const drain = { instanceId: 'i-0a', state: newWaitState({ notes }) };
  const { report } = endedState(seedState('terminate', 0), drain, { outcome: 'forced', message: 'The story.' });
  expect([report.message.length, report.message.slice(0, 10)]).toEqual([4000, 'The story.']);
});
