import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { chromium, type Browser } from 'playwright-core';
import { installOnce } from './cache';

/** The headless shell comes first: a whole browser spends two seconds on each window's own parts. */
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'google-chrome',
  'google-chrome-stable',
  'chromium-browser',
  'chrome',
];

/** Without these, Chromium calls its maker's servers at every start. */
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

function installedBrowser(): string | undefined {
  const { PATH = '', PROGRAMFILES, LOCALAPPDATA } = process.env;
  const onPath = NAMES.flatMap((name) =>
    PATH.split(path.delimiter).map((dir) => path.resolve(dir, name)),
  );
  const onWindows = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA].flatMap((dir) =>
    dir === undefined
      ? []
      : ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'].map(
          (program) => path.join(dir, program),
        ),
  );
  return [
    ...onPath,
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...onWindows,
    chromium.executablePath(),
  ].find((file) => existsSync(file));
}

function installBrowser(): void {
  const run = (program: string, ...args: string[]): boolean =>
    spawnSync(program, args, {
      stdio: 'inherit',
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    }).status === 0;
  const fromDebian =
    process.getuid?.() === 0 &&
    run('apt-get', 'update', '-qq') &&
    run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium-headless-shell');
  if (fromDebian) return;
  const playwright = path.join(__dirname, '../../node_modules/playwright-core/cli.js');
  execFileSync(process.execPath, [playwright, 'install', '--no-shell', 'chromium'], {
    stdio: 'inherit',
  });
}

/** Chromium or Chrome: the one in FORETRACE_BROWSER, else one that is installed, else a new one. */
export function browserPath(): string {
  const chosen = process.env.FORETRACE_BROWSER;
  if (chosen) {
    if (existsSync(chosen)) return chosen;
    throw new Error(`FORETRACE_BROWSER names ${chosen}, which does not exist. Give a full path.`);
  }
  if (installedBrowser() === undefined) {
    installOnce('browser', (dir) => {
      installBrowser();
      mkdirSync(dir);
    });
  }
  const found = installedBrowser();
  if (found === undefined) {
    throw new Error('No browser was found. Install Chrome, or set FORETRACE_BROWSER to its path.');
  }
  return found;
}

/** A headless browser. The caller closes it. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: browserPath(), args: QUIET });
}
