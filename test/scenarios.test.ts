import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, inject, test } from 'vitest';
import { unmetExpectations } from '../testbed/report/check.ts';
import { formatEntry } from '../testbed/report/format.ts';
import { Rig } from '../testbed/rig.ts';
import { runScenario } from '../testbed/run.ts';
import { loadScenario } from '../testbed/scenario/scenario.ts';
import { expectAlarms } from './support/alarms.ts';
import { expectForecast } from './support/forecast.ts';

const folder = join(import.meta.dirname, 'scenarios');
/** An upgrade is slow too, because it must first install and build the release that it starts on. */
const LONG = /^(long|upgrade)\//;
const files =
  inject('only') ??
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.yaml') && !/(^|\/)manifests\//.test(file))
    .filter((file) => LONG.test(file) === inject('long'));

/** Roughly, in short scenarios. Each simulated hour has 60 sweeps, and the hours that a file names are a fair guess. */
function costOf(file) {
  const text = readFileSync(join(folder, file), 'utf8');
  const hours = [...text.matchAll(/(?:at|until|shutdown|startup): "?(\d+)h/g)].map(([, count]) => Number(count));
  return 1 + Math.max(0, ...hours);
}

/** The dearest go first, each to the lane that has the least so far. */
function deal(count) {
  const lanes = Array.from({ length: count }, () => ({ cost: 0, files: [] }));
  for (const file of files.toSorted().sort((a, b) => costOf(b) - costOf(a))) {
    const [lane] = lanes.toSorted((a, b) => a.cost - b.cost);
    lane.cost += costOf(file);
    lane.files.push(file);
  }
  return lanes;
}

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

for (const file of deal(inject('lanes'))[inject('lane')].files.sort()) {
  test(file.replace('.yaml', ''), async ({ signal }) => {
    const scenario = loadScenario(join(folder, file));
    expect(Object.keys(scenario.expect)).not.toEqual([]);
    const timeline = [];
    const report = await runScenario(scenario, { rig, signal, onEntry: (entry) => timeline.push(formatEntry(entry)) });
    expect(unmetExpectations(scenario.expect, report), `${timeline.join('\n')}\n`).toEqual([]);
    expectAlarms(file, rig.assembly(scenario.config).template, report, scenario.until);
    await expectForecast(scenario, report, { rig, signal });
  });
}
