/** The real packages whose source is the project of a call. Each is installed on first use. */
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { installOnce } from '../../tools/cache';
import { devPython } from '../../tools/python';
import { sourceOf } from '../python-tools';

const WHEELS = {
  humanize: '4.11.0',
  markdown: '3.7',
  'more-itertools': '10.5.0',
  networkx: '3.2.1',
  packaging: '24.2',
  'python-dateutil': '2.9.0.post0',
  sortedcontainers: '2.4.0',
  sqlparse: '0.5.3',
  tabulate: '0.9.0',
  tomli: '2.0.2',
};
/** These come with their tests. */
const SOURCES = { cachetools: '5.5.2', flask: '3.1.0' };
const NEEDED = [
  ...['blinker==1.9.0', 'click==8.1.8', 'flask==3.1.0', 'itsdangerous==2.2.0', 'jinja2==3.1.6'],
  ...['pytest==8.3.4', 'six==1.17.0', 'werkzeug==3.1.3'],
];
const NPM = {
  diff: '7.0.0',
  'find-my-way': '9.1.0',
  'js-yaml': '4.1.0',
  lodash: '4.17.21',
  marked: '12.0.2',
  mustache: '4.2.0',
  papaparse: '5.4.1',
  picomatch: '4.0.2',
  qs: '6.13.1',
  semver: '7.6.3',
};
export type Package = keyof typeof WHEELS | keyof typeof SOURCES | keyof typeof NPM;

const pip = (python: string, ...args: string[]): void =>
  void execFileSync(python, ['-m', 'pip', 'install', '-q', ...args], { stdio: 'inherit' });

/** An interpreter with what the packages import. */
export function python(): string {
  const inside = (dir: string): string =>
    path.join(dir, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  return inside(
    installOnce('prompts-python', (dir) => {
      execFileSync(devPython(), ['-m', 'venv', dir]);
      pip(inside(dir), ...NEEDED);
    }),
  );
}

export function rootOf(name: Package): string {
  const source = Object.entries(SOURCES).find(([each]) => each === name);
  if (source) return sourceOf(source.join('=='));
  if (name in WHEELS) {
    const wanted = Object.entries(WHEELS).map((each) => each.join('=='));
    return installOnce('prompts-wheels', (dir) =>
      pip(devPython(), '--no-deps', '--no-compile', '--target', dir, ...wanted),
    );
  }
  const home = installOnce('prompts-npm', (dir) => {
    mkdirSync(dir);
    writeFileSync(path.join(dir, 'package.json'), '{}');
    const wanted = Object.entries(NPM).map((each) => each.join('@'));
    execSync(`npm install --ignore-scripts --no-audit --no-fund ${wanted.join(' ')}`, { cwd: dir });
    // What lies in node_modules is a library, and takes no steps.
    for (const each of Object.keys(NPM))
      cpSync(path.join(dir, 'node_modules', each), path.join(dir, each), { recursive: true });
  });
  return path.join(home, name);
}
