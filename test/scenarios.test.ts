import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { unmetExpectations } from '../testbed/report/check.ts';
import { formatEntry } from '../testbed/report/format.ts';
import { runScenario } from '../testbed/run.ts';
import { loadScenario } from '../testbed/scenario/scenario.ts';

const folder = join(import.meta.dirname, 'scenarios');
const files = readdirSync(folder).filter((file) => file.endsWith('.yaml'));

for (const file of files.filter((_, index) => index % inject('lanes') === inject('lane'))) {
  test(file.replace('.yaml', ''), async ({ signal }) => {
    const scenario = loadScenario(join(folder, file));
    expect(Object.keys(scenario.expect)).not.toEqual([]);
    const timeline = [];
    const report = await runScenario(scenario, { signal, onEntry: (entry) => timeline.push(formatEntry(entry)) });
    expect(unmetExpectations(scenario.expect, report), `${timeline.join('\n')}\n`).toEqual([]);
  });
}
