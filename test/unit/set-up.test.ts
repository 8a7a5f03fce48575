import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runNode, scratch } from '../support/command.ts';

const KUBERNETES = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

function script(path, body) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`);
  chmodSync(path, 0o755);
}

/** A machine with nothing on its PATH but what a test puts in `bin`. */
function machine() {
  const home = scratch();
  const env = { HOME: home, PATH: join(home, 'bin'), KUBEBUILDER_ASSETS: join(home, 'assets') };
  const find = (names) => {
    const code = `import { findPrograms } from './scripts/programs.mjs'; console.log(JSON.stringify(await findPrograms(${JSON.stringify(names)})))`;
    return runNode(['--input-type=module', '--eval', code], { env });
  };
  return { home, env, find };
}

test('with no way to get the control plane, npm test says what to install and fails', async () => {
  const { status, stderr } = await runNode(['scripts/run.mjs', 'test'], { env: machine().env });
  expect(status).toBe(3);
  for (const part of ['etcd=3.4.16', 'kubernetes-server=1.34.3', ...KUBERNETES, 'micromamba', 'KUBEBUILDER_ASSETS']) {
    expect(stderr).toContain(part);
  }
});

test('suitable programs on PATH and in KUBEBUILDER_ASSETS are used as they are', async () => {
  const { home, find } = machine();
  script(join(home, 'assets/etcd'), 'echo "etcd Version: 3.5.9"');
  script(join(home, 'assets/kube-scheduler'), 'echo "Kubernetes v1.22.0"');
  script(join(home, 'bin/kube-scheduler'), 'echo "Kubernetes v1.33.4"');
  script(join(home, 'bin/node'), 'echo v20.20.2');
  expect(JSON.parse((await find(['etcd', 'kube-scheduler', 'node'])).stdout)).toEqual({
    etcd: join(home, 'assets/etcd'),
    'kube-scheduler': join(home, 'bin/kube-scheduler'),
    node: process.execPath,
  });
});

test.each(['micromamba', 'mamba', 'conda'])(
  '%s installs what is missing, once, outside the checkout',
  async (conda) => {
    const { home, find } = machine();
    script(join(home, 'bin', conda), 'echo "$@" >> "$HOME/calls"; mkdir -p "$4/bin"; touch "$4/bin/etcd"');
    const prefix = join(home, '.cache/eks-node-lifecycle/etcd-3.4.16');
    const [first, second] = [await find(['etcd']), await find(['etcd'])];
    expect(JSON.parse(second.stdout)).toEqual({ etcd: join(prefix, 'bin/etcd') });
    expect([first.stderr, second.stderr]).toEqual([expect.stringContaining('installing etcd=3.4.16'), '']);
    expect(readFileSync(join(home, 'calls'), 'utf8')).toBe(
      `create --yes --prefix ${prefix} --override-channels --channel conda-forge etcd=3.4.16\n`,
    );
  },
);

test('an install that failed half-way is not used', async () => {
  const { home, find } = machine();
  script(join(home, 'bin/conda'), 'mkdir -p "$4/bin"; touch "$4/bin/etcd"; exit 1');
  await find(['etcd']);
  expect(existsSync(join(home, '.cache/eks-node-lifecycle/etcd-3.4.16/bin/etcd'))).toBe(true);
  expect((await find(['etcd'])).stderr).toContain('could not install etcd=3.4.16');
});

describe('TESTBED_KUBERNETES', () => {
  const SERVER = 'kube-apiserver';
  const INSTALLS = 'echo "$@" >> "$HOME/calls"; mkdir -p "$4/bin"; touch "$4/bin/kube-apiserver"';

  /** A machine that has 1.33.4 on its PATH, and what it finds when a version is asked for. */
  function withConda(body) {
    const { home, env, find } = machine();
    script(join(home, 'bin/conda'), body);
    script(join(home, 'bin', SERVER), 'echo "Kubernetes v1.33.4"');
    const ask = (version) => {
      env.TESTBED_KUBERNETES = version;
      return find([SERVER]);
    };
    return { home, ask };
  }

  test.each([
    ['1.33', 'bin'],
    ['v1.33.4', 'bin'],
    ['', 'bin'],
    ['1.31', '.cache/eks-node-lifecycle/kubernetes-server-1.31/bin'],
    ['1.33.2', '.cache/eks-node-lifecycle/kubernetes-server-1.33.2/bin'],
    ['1.34', '.cache/eks-node-lifecycle/kubernetes-server-1.34.3/bin'],
  ])('"%s" takes the program in %s', async (version, folder) => {
    const { home, ask } = withConda(INSTALLS);
    expect(JSON.parse((await ask(version)).stdout)).toEqual({ [SERVER]: join(home, folder, SERVER) });
  });

  test('each version is installed once, and none stands in for another', async () => {
    const { home, ask } = withConda(INSTALLS);
    for (const version of ['1.31', '1.32', '1.31']) await ask(version);
    expect(readFileSync(join(home, 'calls'), 'utf8').match(/\S+$/gm)).toEqual([
      'kubernetes-server=1.31',
      'kubernetes-server=1.32',
    ]);
  });

  test.each(['latest', '1.30', '1.4', '31', '1.31/..', '1.31 1.32'])('"%s" is refused', async (version) => {
    const { home, ask } = withConda(INSTALLS);
    expect((await ask(version)).stderr).toContain(`TESTBED_KUBERNETES is "${version}". Set it to a version`);
    expect(existsSync(join(home, 'calls'))).toBe(false);
  });

  test('a version that cannot be installed is named, and no other is used', async () => {
    expect(await withConda('exit 1').ask('1.99')).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('TESTBED_KUBERNETES asks for 1.99, which conda-forge may not have'),
    });
  });
});
