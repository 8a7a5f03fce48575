// Runs the built `status` and `rotate` against a run's account.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';
import { ROOT, scratch } from './command.ts';

const SECTION = /^## An operator's rights.*?^## /ms.exec(readFileSync(join(ROOT, 'docs/security.md'), 'utf8'))[0];
/** Node has no pseudo-terminal, so this makes its streams pass for one. */
const AS_TERMINAL =
  'data:text/javascript,for (const it of [process.stdin, process.stdout, process.stderr]) ' +
  'Object.assign(it, { isTTY: true, columns: 80, rows: 24 });';

/** The rights that the manual gives a command. */
export function rightsOf(command) {
  const rows = SECTION.match(/^\| `.*/gm).map((row) => row.split('|'));
  return rows.filter((cells) => cells[2].includes(command)).flatMap((cells) => cells[1].match(/\w+:\w+/g));
}

/** Starts the command in a home of its own, which holds `files`. It sees nothing of the user's. */
export function startCommand(args, { env, files = {}, terminal = false }) {
  const home = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, name), text);
  const own = { HOME: home, KUBECONFIG: join(home, 'kubeconfig'), AWS_CONFIG_FILE: join(home, 'aws-config') };
  const node = terminal ? ['--import', AS_TERMINAL] : [];
  const child = spawn(process.execPath, [...node, join(ROOT, 'dist/cli.js'), ...args], { env: { ...own, ...env } });
  onTestFinished(() => child.kill('SIGKILL'));
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      seen[name] += text;
      child.emit('output');
    });
  }
  const ended = once(child, 'close').then(([status]) => ({ status, ...seen }));
  const endedEarly = () => ended.then((it) => Promise.reject(new Error(`It has ended: ${JSON.stringify(it)}`)));
  return {
    child,
    ended,
    /** Waits until it has printed something. */
    async says(text) {
      while (!(seen.stdout + seen.stderr).includes(text)) await Promise.race([once(child, 'output'), endedEarly()]);
    },
  };
}

/** A kubeconfig whose context has the name that `aws eks update-kubeconfig` gives. */
function kubeconfigOf({ url, certificate, token }, name = 'arn:aws:eks:us-east-1:111122223333:cluster/demo') {
  const cluster = { server: url, 'certificate-authority-data': Buffer.from(certificate).toString('base64') };
  return JSON.stringify({
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster }],
    users: [{ name, user: { token } }],
  });
}

/** Runs a scenario beside an operator, whose commands have the documented rights and a kubeconfig. */
export function operating(scenario, options, work) {
  const inAccount = (account, cluster) => {
    const start = (args, { rights = rightsOf(args[0]), env, ...how } = {}) =>
      startCommand(args, {
        files: { kubeconfig: kubeconfigOf(cluster) },
        ...how,
        env: { ...account.logIn(rights), ...env },
      });
    const run = (...given) => start(...given).ended;
    const json = async (args, how) => {
      const { status, stdout } = await run([...args, '--json'], how);
      return { exit: status, ...JSON.parse(stdout) };
    };
    const passUntil = async (isDone) => {
      while (!isDone()) await account.pass(5000);
    };
    return work({ ...account, cluster, start, run, json, passUntil });
  };
  return runScenario(parseScenario(scenario, join(ROOT, 'test/scenarios/inline.yaml')), { ...options, inAccount });
}

/** A pod on a node, and a budget that never lets it go. */
export function heldPod(node) {
  const labels = { app: `held-${node}` };
  const metadata = { name: labels.app, labels };
  const spec = { nodeName: node, containers: [{ name: 'main', image: 'app' }] };
  return [
    { apiVersion: 'v1', kind: 'Pod', metadata, spec },
    {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata,
      spec: { minAvailable: 1, selector: { matchLabels: labels } },
    },
  ];
}
