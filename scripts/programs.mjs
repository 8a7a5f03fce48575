// Finds Node 24, the control plane's programs and kubectl, and installs the missing ones from conda-forge.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { PROGRESS, ROOT, run, SetupError } from './process.mjs';

const KUBERNETES = { conda: 'kubernetes-server', oldest: [1, 31] };
const PROGRAMS = {
  // 24.3 is the first that runs TypeScript without a warning.
  node: { conda: 'nodejs', oldest: [24, 3], sameMajor: true },
  etcd: { conda: 'etcd', oldest: [3, 4] },
  'kube-apiserver': KUBERNETES,
  'kube-controller-manager': KUBERNETES,
  'kube-scheduler': KUBERNETES,
  // The benchmark's yardstick, so the user's own is taken only where ours cannot be installed.
  kubectl: { ...KUBERNETES, conda: 'kubernetes-client', versionArgs: ['version', '--client'], prefersPin: true },
};

/** The programs that the testbed starts. */
export const CONTROL_PLANE = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

const CACHE = resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'eks-node-lifecycle');
const SEARCHED = [process.env.KUBEBUILDER_ASSETS, ...(process.env.PATH ?? '').split(delimiter)].filter(Boolean);

const candidates = (name) => SEARCHED.map((folder) => resolve(folder, name)).filter((path) => existsSync(path));

/** The version that TESTBED_KUBERNETES asks of a program of the control plane, such as `1.31` or `1.31.4`. */
function wantedOf(name) {
  const written = process.env.TESTBED_KUBERNETES?.trim();
  if (!written || PROGRAMS[name] !== KUBERNETES) return undefined;
  const [, version, minor] = /^v?(1\.([1-9]\d*)(\.\d+)?)$/.exec(written) ?? [];
  if (Number(minor) >= KUBERNETES.oldest[1]) return version;
  const oldest = KUBERNETES.oldest.join('.');
  throw new SetupError(
    `TESTBED_KUBERNETES is "${written}". Set it to a version of Kubernetes from ${oldest} on, such as ${oldest}, or unset it.`,
  );
}

const isWithin = (version, wanted) => `${version}.`.startsWith(`${wanted}.`);

function isSuitable(name, path) {
  const { oldest, sameMajor, versionArgs = ['--version'] } = PROGRAMS[name];
  // kubectl would read the user's kubeconfig and preferences even to print its own version.
  const env = { ...process.env, HOME: CACHE, KUBECONFIG: devNull };
  const version = /(\d+)\.(\d+)\.\d+/.exec(spawnSync(path, versionArgs, { encoding: 'utf8', env }).stdout ?? '');
  if (!version) return false;
  if (wantedOf(name)) return isWithin(version[0], wantedOf(name));
  const [major, minor] = [Number(version[1]), Number(version[2])];
  return major === oldest[0] ? minor >= oldest[1] : major > oldest[0] && !sameMajor;
}

const pinsIn = (file) => readFileSync(join(ROOT, file), 'utf8').match(/[\w-]+=\S+/g);

/** A program's line in environment.yml, such as `etcd=3.4.16`, unless another version is wanted. */
function pinOf(name) {
  const { conda } = PROGRAMS[name];
  const pin = pinsIn('environment.yml').find((it) => it.startsWith(`${conda}=`));
  const wanted = wantedOf(name) && `${conda}=${wantedOf(name)}`;
  return wanted && !isWithin(pin, wanted) ? wanted : pin;
}

// One folder a package, so that a task installs only what it lacks and a new pin leaves the others alone.
const prefixOf = (pin) => join(CACHE, pin.replace('=', '-'));
const markerIn = (prefix) => join(prefix, '.complete');

function findConda() {
  // `conda init` and its kin define shell functions and leave the program's path in a variable.
  const named = [process.env.MAMBA_EXE, process.env.CONDA_EXE].filter((path) => path && existsSync(path));
  return [...['micromamba', 'mamba', 'conda'].flatMap(candidates), ...named][0];
}

/** The path of a suitable program, if one is installed already. */
export function findProgram(name) {
  const own = [...candidates(name), ...(name === 'node' ? [process.execPath] : [])];
  const cached = join(prefixOf(pinOf(name)), 'bin', name);
  const isCached = existsSync(markerIn(prefixOf(pinOf(name)))) && existsSync(cached);
  if (PROGRAMS[name].prefersPin && (isCached || findConda())) return isCached ? cached : undefined;
  return own.find((path) => isSuitable(name, path)) ?? (isCached ? cached : undefined);
}

function whatToInstall(missing) {
  const lines = missing.map((name) => {
    const { oldest, sameMajor } = PROGRAMS[name];
    const versions = wantedOf(name) ?? `${oldest.join('.')} or ${sameMajor ? `a later ${oldest[0]}.x` : 'later'}`;
    return `  ${name} ${versions} (conda-forge: ${pinOf(name)})`;
  });
  return [
    'These programs are needed and were not found:',
    ...lines,
    'Install micromamba, mamba or conda and run this again, and they will be installed for you.',
    'Or install them yourself, on PATH or in the folder that KUBEBUILDER_ASSETS names.',
  ].join('\n');
}

/** What to do when conda could not install the version that was asked for. */
function whatToChoose(name) {
  if (!wantedOf(name)) return undefined;
  return (
    `TESTBED_KUBERNETES asks for ${wantedOf(name)}, which conda-forge may not have for this platform. ` +
    `\`conda search -c conda-forge ${KUBERNETES.conda}\` lists those that it has. ` +
    'Or put the programs of that version on PATH, or in the folder that KUBEBUILDER_ASSETS names.'
  );
}

/** Installs packages into a folder of their own. `advice` is for a machine with no conda, and `ifFailed` for a failure. */
async function install(prefix, pins, advice, ifFailed = advice) {
  const conda = findConda();
  if (!conda) throw new SetupError(advice);

  console.error(`set-up: installing ${pins.join(', ')} from conda-forge into ${prefix}`);
  mkdirSync(CACHE, { recursive: true });
  rmSync(prefix, { recursive: true, force: true });
  const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...pins];
  if ((await run(conda, args, { stdio: PROGRESS })) !== 0) {
    throw new SetupError(`${conda} could not install ${pins.join(', ')}. Its output is above.\n${ifFailed}`);
  }
  writeFileSync(markerIn(prefix), '');
}

/** The path of each named program. The user's own are preferred to ours, kubectl aside. */
export async function findPrograms(names) {
  const paths = Object.fromEntries(names.map((name) => [name, findProgram(name)]));
  const missing = names.filter((name) => !paths[name]);
  for (const [pin, name] of new Map(missing.map((it) => [pinOf(it), it]))) {
    await install(prefixOf(pin), [pin], whatToInstall(missing), whatToChoose(name));
  }
  for (const name of missing) {
    paths[name] = findProgram(name);
    if (!paths[name]) throw new SetupError(whatToInstall([name]));
  }
  return paths;
}

/** The folder that holds all of an environment file's packages together, as Python needs. A new pin gives a new one. */
export async function findEnvironment(file) {
  const pins = pinsIn(file);
  const hash = createHash('sha256').update(pins.join(' ')).digest('hex').slice(0, 8);
  const prefix = join(CACHE, `${basename(file, '.yml')}-${hash}`);
  const advice = `This command needs micromamba, mamba or conda, to install the packages in ${file}.`;
  if (!existsSync(markerIn(prefix))) await install(prefix, pins, advice);
  return prefix;
}
