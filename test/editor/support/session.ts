import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright-core';
import treeKill from 'tree-kill';
import { packageExtension } from '../../../scripts/package';
import { launchBrowser } from '../../../scripts/tools/browser';
import { TOOLS_DIR } from '../../../scripts/tools/cache';
import { codeServer, type CodeServer } from '../../../scripts/tools/editor';
import { Driver } from './driver';
import { QUIET_SETTINGS, Settings } from './settings';
import { PATIENCE_MS } from './waiting';

/** Language servers and the like would only use up the processor. */
const BUILTINS = [
  ...['theme-defaults', 'theme-seti', 'python', 'javascript', 'typescript-basics', 'json', 'cpp'],
  ...['markdown-basics', 'log', 'diff', 'ms-vscode.js-debug', 'git', 'git-base', 'ipynb'],
];

/** With no graphics card, one spinner or progress bar has the browser draw without a pause. */
const STILL = '*, ::before, ::after { animation: none !important; }';

/** One running editor with the built extension installed. */
export interface Session {
  page: Page;
  driver: Driver;
  settings: Settings;
  /** The folder that the window has open. */
  folder: string;
  reload(): Promise<void>;
  close(): Promise<void>;
}

function prepare(home: string, server: CodeServer): string[] {
  const inside = (name: string): string => path.join(home, name);
  for (const dir of ['workspace', 'data/User', 'builtin']) {
    fs.mkdirSync(inside(dir), { recursive: true });
  }
  fs.writeFileSync(inside('data/User/settings.json'), JSON.stringify(QUIET_SETTINGS));
  fs.writeFileSync(inside('config.yaml'), 'auth: none\n');
  for (const name of BUILTINS) {
    fs.symlinkSync(path.join(server.builtinExtensions, name), inside(`builtin/${name}`));
  }
  fs.cpSync(path.join(__dirname, 'driver'), inside('extensions/foretrace-tests.driver-0.0.0'), {
    recursive: true,
  });
  return [
    ...[server.entry, '--config', inside('config.yaml'), '--user-data-dir', inside('data')],
    ...['--extensions-dir', inside('extensions'), '--builtin-extensions-dir', inside('builtin')],
  ];
}

function addressOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let printed = '';
    const read = (chunk: Buffer): void => {
      printed += String(chunk);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(printed)?.[1];
      if (address !== undefined) resolve(address);
    };
    child.stdout?.on('data', read);
    child.stderr?.on('data', read);
    child.on('exit', () => reject(new Error(`code-server ended:\n${printed}`)));
  });
}

export async function startSession(): Promise<Session> {
  const server = codeServer();
  const home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'foretrace-editor-')));
  const undo: (() => unknown)[] = [() => fs.rmSync(home, { recursive: true, maxRetries: 5 })];
  const close = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const env = {
      ...process.env,
      FORETRACE_DRIVER_SOCKET: path.join(home, 'driver.sock'),
      FORETRACE_CACHE_DIR: path.join(home, 'cache'),
      NODE_COMPILE_CACHE: path.join(TOOLS_DIR, 'compile-cache'),
      XDG_DATA_HOME: home,
      // No marketplace, so the editor asks nothing of the network.
      EXTENSIONS_GALLERY: '{}',
    };
    const driver = new Driver(env.FORETRACE_DRIVER_SOCKET);
    undo.push(() => driver.close());
    const common = prepare(home, server);
    const install = async (): Promise<void> => {
      const vsix = path.join(home, 'foretrace.vsix');
      await packageExtension(vsix, { quiet: true });
      await promisify(execFile)(server.node, [...common, '--install-extension', vsix], { env });
    };

    const serve = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
    // Should the tests be killed outright, the server ends itself.
    const orphaned = ['--idle-timeout-seconds', '300'];
    const child = spawn(server.node, [...common, ...serve, ...orphaned], { env });
    const ended = once(child, 'exit');
    undo.push(async () => {
      await new Promise((resolve) => treeKill(child.pid!, 'SIGKILL', resolve));
      await ended;
    });
    const launched = launchBrowser();
    undo.push(() => launched.then((browser) => browser.close()).catch(() => {}));
    // The server looks for extensions only when a window opens.
    const [address, browser] = await Promise.all([addressOf(child), launched, install()]);

    const page = await browser.newPage({
      viewport: { width: 1400, height: 860 },
      deviceScaleFactor: Number(process.env.FORETRACE_SCREEN_SCALE ?? 1),
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page.setDefaultTimeout(PATIENCE_MS);
    const folder = path.join(home, 'workspace');
    const url = `${address}/?folder=${encodeURIComponent(folder)}`;
    const reload = async (): Promise<void> => {
      await Promise.all([driver.connected(), page.goto(url, { timeout: 0 })]);
      await page.addStyleTag({ content: STILL });
    };
    await reload();
    return { page, driver, settings: new Settings(driver), folder, reload, close };
  } catch (error) {
    await close();
    throw error;
  }
}
