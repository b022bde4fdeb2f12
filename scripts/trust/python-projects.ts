/**
 * Measures random tests of large projects as `foretrace run FILE --test ID` does, with nothing
 * added to the project. Each must get every figure, and pass unless its own runner fails it too.
 * `npx tsx scripts/trust/python-projects.ts [NAME…] [--tests N] [--skip N]`, or `--folder DIR --python PATH`.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { check } from '../../src/check/check';
import { InputError } from '../../src/core/errors';
import { pythonSyntax } from '../../src/languages/python/syntax';
import { installOnce } from '../tools/cache';
import { pythonWith } from '../tools/environments';
import { chosenProjects, drawn, testsWanted, type Project } from './python-drawn';
import { sourceOf } from './python-tools';

const PYTEST = 'pytest>=8.4,<9';
/** Each project, with what its tests need. */
const PROJECTS = {
  'django==5.2.6': ['asgiref', 'sqlparse', 'jinja2', 'tzdata'],
  'sympy==1.14.0': [PYTEST, 'mpmath==1.3.0', 'hypothesis'],
  'sphinx==8.2.3': [PYTEST, 'sphinx==8.2.3', 'defusedxml', 'typing_extensions'],
  'pylint==3.3.8': [PYTEST, 'pylint==3.3.8', 'pytest-timeout', 'typing_extensions', 'gitpython'],
  'xarray==2025.9.0': [PYTEST, 'xarray==2025.9.0', 'pandas<3', 'pytz', 'pytest-mypy-plugins<4'],
  'scikit-learn==1.7.2': [PYTEST, 'scikit-learn==1.7.2', 'scipy<1.17'],
};
/** No test is drawn from a file that may use the network, or builds documents that link to it. */
const NETWORK =
  /socket|urlopen|import requests|http_server|network|fetch_|LiveServer|selenium|smtp|linkcheck|intersphinx|['"](latex|epub|texinfo)['"]/i;
/** Files that are the input of other tests. */
const SAMPLES = /(^|\/)(roots|data|regrtest_data|functional|doc|docs|examples|test_runner_apps)\//;

/** A call of under a millisecond has no hot spots, so none are missing. */
const TOO_SHORT = /too short to rank/;

/** For a project with compiled parts: its wheel's files, which include its tests. */
function fromWheel(python: string): string {
  const ask = ['-c', 'import sysconfig; print(sysconfig.get_path("platlib"))'];
  const installed = execFileSync(python, ask, { encoding: 'utf8' }).trim();
  return installOnce('source-scikit-learn-1.7.2', (into) => {
    for (const name of readdirSync(installed).filter((each) =>
      /^sklearn$|^scikit.*libs$/.test(each),
    ))
      cpSync(path.join(installed, name), path.join(into, name), { recursive: true });
    writeFileSync(path.join(into, 'pyproject.toml'), '');
  });
}

function install(requirement: string, needs: string[]): Omit<Project, 'name'> {
  const python = pythonWith(needs);
  const root = requirement.startsWith('scikit-learn') ? fromWheel(python) : sourceOf(requirement);
  return { root: realpathSync(root), python };
}

function passesOwnRunner({ root, python }: Project, test: string): boolean {
  const [manage] = ['tests/runtests.py', 'manage.py'].filter((name) =>
    existsSync(path.join(root, name)),
  );
  const label = test.replace('.py::', '.').replace(/\/|::/g, '.');
  const args = !manage
    ? ['-m', 'pytest', '-q', '-x', '-p', 'no:cacheprovider', test]
    : manage === 'manage.py'
      ? [manage, 'test', label]
      : [manage, label.replace(/^tests\./, '')];
  const env = { ...process.env, PYTHONPATH: root, PYTHONDONTWRITEBYTECODE: '1' };
  return spawnSync(python, args, { cwd: root, env, stdio: 'ignore' }).status === 0;
}

/** How many of a project's tests were long enough to have hot spots. */
let ranked = 0;

/** What is amiss, which may be nothing. Undefined if it is skipped, or is no test to its runner. */
async function faultsOf(
  project: Project,
  file: string,
  test: string,
): Promise<string[] | undefined> {
  try {
    const spec = { file, test, runtimes: { python: project.python } };
    const { actual, notes } = await check(spec, [], { timeoutSeconds: 300 });
    if (actual.hotLines) ranked++;
    const ending = actual.outcome?.test ?? actual.outcome?.kind;
    // Foretrace gives an expected failure as a failure, with a note.
    const isExpected = notes.some(({ code }) => code === 'expected-failure');
    const isWrong = ending !== 'passed' && !isExpected && passesOwnRunner(project, test);
    return [
      ...(isWrong ? [`it passes under its runner, and here: ${ending}`] : []),
      ...Object.entries(actual.notMeasured)
        .filter(([, why]) => !TOO_SHORT.test(why))
        .map(([figure, why]) => `no ${figure}: ${why}`),
    ];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const isNoTest = error.code === 'nothing-to-run' || !passesOwnRunner(project, test);
    console.error(`  ${error.problem}`);
    return isNoTest ? undefined : [error.message];
  }
}

async function sample(project: Project): Promise<boolean> {
  const all = (await pythonSyntax.findTests({ root: project.root })).filter(
    ({ id }) => !SAMPLES.test(id),
  );
  all.sort((a, b) => a.id.localeCompare(b.id, 'en'));
  const offline = new Set(
    [...new Set(all.map(({ file }) => file))].filter(
      (file) => !NETWORK.test(readFileSync(file, 'latin1')),
    ),
  );
  let [run, whole, passedOver] = [0, 0, 0];
  ranked = 0;
  for (const { id, file } of drawn(all, (test) => offline.has(test.file))) {
    if (run === testsWanted(20)) break;
    const [began, before] = [performance.now(), ranked];
    const faults = await faultsOf(project, file, id);
    const seconds = Math.round((performance.now() - began) / 1000);
    console.error(
      `${id} (${seconds} s): ${faults ? faults.join('; ') || (ranked > before ? 'whole, ranked' : 'whole') : 'passed over'}`,
    );
    if (faults === undefined) passedOver++;
    else [run, whole] = [run + 1, whole + Number(faults.length === 0)];
  }
  console.log(`| ${project.name} | ${run} | ${whole} | ${ranked} | ${passedOver} |`);
  return run === whole;
}

async function main(): Promise<void> {
  console.log(
    '| Project | Tests | With every figure | Ranked | Passed over |\n|---|--:|--:|--:|--:|',
  );
  for (const project of chosenProjects(PROJECTS, install))
    if (!(await sample(project))) process.exitCode = 1;
}

void main();
