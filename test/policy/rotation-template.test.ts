import { describe, expect, test } from 'vitest';
import { fingerprintOf, isStale, obstacleInSettings } from '../../functions/policy/rotation/index.ts';
import { frozen, version } from '../support/policy.ts';

const named = (templateName) => ({ templateName, version: '2' });
const own = version(5, 'lt-2');
const override = (type, source) => ({ type, source });
const aTemplate = (fields) => frozen({ source: version(2), overrides: [], ...fields });
const overriding = (...overrides) => ({ overrides });

describe('in a group on version 2, an m7g instance is', () => {
  test.each([
    ['current', 'from that version', version(2), {}],
    ['stale', 'from an older version', version(1), {}],
    ['stale', 'from a version that was rolled back', version(3), {}],
    ['stale', 'from another template', version(2, 'lt-2'), {}],
    [
      'stale',
      'from an earlier template of that name',
      { ...named('a'), templateId: 'lt-0' },
      { source: { ...named('a'), templateId: 'lt-1' } },
    ],
    ['current', 'by name, where it gives no id', named('a'), { source: { ...named('a'), templateId: 'lt-1' } }],
    ['current', 'by name, where the group gives no id', { ...named('a'), templateId: 'lt-1' }, { source: named('a') }],
    ['stale', 'by another name', named('b'), { source: named('a') }],
    ['stale', 'when nothing says which template', { version: '2' }, {}],
    ['stale', 'when its source has been deleted', undefined, {}],
    ['stale', 'from a launch configuration', { configuration: 'a' }, {}],
    ['current', "from the group's launch configuration", { configuration: 'a' }, { source: { configuration: 'a' } }],
    ['stale', 'from another launch configuration', { configuration: 'b' }, { source: { configuration: 'a' } }],
    ['current', "from its type's own template", own, overriding(override('m7g', own))],
    ['stale', 'from the base, where its type has its own', version(2), overriding(override('m7g', own), {})],
    ['current', 'from the base, where its type has none', version(2), overriding(override('m7g'))],
    ['current', 'from the base, where only another type has its own', version(2), overriding(override('c7i', own))],
    ['current', 'from the template of any override by attributes', own, overriding({}, { source: own })],
  ])('%s %s', (verdict, _title, source, template) => {
    expect(isStale(frozen({ type: 'm7g', source }), aTemplate(template))).toBe(verdict === 'stale');
  });
});

test.each([
  ['stale', 'another image than its override names', 'ami-1', [{ type: 'm7g', image: 'ami-2' }]],
  ['current', 'the image that its override names', 'ami-2', [{ type: 'm7g', image: 'ami-2' }]],
  [
    'current',
    "another image than another type's override names",
    'ami-1',
    [{ type: 'm7g' }, { type: 'c7i', image: 'ami-2' }],
  ],
  ['current', 'any image, where its override names a parameter', 'ami-1', [{ type: 'm7g', image: 'resolve:ssm:/a' }]],
  ['current', 'an image that nobody reports', undefined, [{ type: 'm7g', image: 'ami-2' }]],
])('an instance of the right version is %s with %s', (verdict, _title, image, overrides) => {
  expect(isStale(frozen({ type: 'm7g', image, source: version(2) }), aTemplate({ overrides }))).toBe(
    verdict === 'stale',
  );
});

describe("a template's fingerprint", () => {
  const [m7g, c7i] = [override('m7g', own), override('c7i', own)];

  test.each([
    ['changes', 'the version', {}, { source: version(3) }],
    ['changes', 'the template', {}, { source: version(2, 'lt-2') }],
    ['changes', 'the name, where there is no id', { source: named('a') }, { source: named('b') }],
    ['changes', 'the launch configuration', { source: { configuration: 'a' } }, { source: { configuration: 'b' } }],
    ['changes', "an override's version", overriding(m7g), overriding(override('m7g', version(6, 'lt-2')))],
    ['changes', "an override's image", overriding({ image: 'ami-1' }), overriding({ image: 'ami-2' })],
    ['changes', 'the type that an override is for', overriding(m7g), overriding(c7i)],
    ['stays', 'the list of types', {}, overriding(override('m7g'))],
    ['stays', 'the order of the overrides', overriding(m7g, c7i), overriding(c7i, m7g)],
  ])('%s with a change of %s', (verdict, _title, before, after) => {
    expect(fingerprintOf(aTemplate(before)) === fingerprintOf(aTemplate(after))).toBe(verdict === 'stays');
  });
});

describe('a rotation', () => {
  const suspended = (...names) => ({ suspended: names });
  const WEIGHTED =
    'Its capacity is weighted, so adding one does not add one instance. Use an Instance Refresh, which our hooks drain.';

  test.each([
    ['is refused for weighted capacity', { weighted: true }, WEIGHTED],
    ['is refused while Launch is suspended', suspended('Launch'), 'Its process Launch is suspended. Resume it.'],
    [
      'names Terminate too',
      suspended('Launch', 'Terminate'),
      'Its process Launch and Terminate is suspended. Resume it.',
    ],
    ['needs no other process', suspended('AZRebalance'), undefined],
  ])('%s', (_title, group, obstacle) => {
    expect(obstacleInSettings(frozen({ weighted: false, suspended: [], ...group }))).toBe(obstacle);
  });
});
