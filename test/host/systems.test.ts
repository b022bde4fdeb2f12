import { execFileSync } from 'node:child_process';
import fs, { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { decodeText, writeWhole } from '../../src/host/files';
import { cacheDir } from '../../src/host/locations';
import { programsOnPath } from '../../src/host/programs';
import { startTree } from '../../src/observe/process-tree';
import { pretend } from '../support/platform';
import { isRunning } from '../support/processes';
import { workspace } from '../support/workspace';

const REAL = process.platform;

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['win32', path.resolve('local', 'foretrace', 'replies')],
  ['darwin', path.join(homedir(), 'Library', 'Caches', 'foretrace', 'replies')],
  ['linux', path.resolve('xdg', 'foretrace', 'replies')],
] as const)('the cache is where %s keeps caches', (platform, expected) => {
  vi.stubEnv('FORETRACE_CACHE_DIR', '');
  vi.stubEnv('LOCALAPPDATA', 'local');
  vi.stubEnv('XDG_CACHE_HOME', 'xdg');
  pretend(platform);
  expect(cacheDir('replies')).toBe(expected);
});

const PARENT = `
  const child = require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 6e4)'], { detached: true, stdio: 'ignore' });
  console.log(child.pid);
  setTimeout(() => {}, 6e4);
`;

test.each(
  REAL === 'win32'
    ? [REAL]
    : (['linux', 'darwin', 'win32'] as const).filter((name) => name !== 'linux' || name === REAL),
)('a child that left its process group is killed the way %s allows', async (platform) => {
  const cwd = workspace({
    'System32/taskkill.exe': '#!/bin/sh\n[ "$3 $4" = "/T /F" ] && kill -9 $(pgrep -P "$2") "$2"\n',
  });
  if (REAL !== 'win32') {
    chmodSync(path.join(cwd, 'System32/taskkill.exe'), 0o755);
    vi.stubEnv('SystemRoot', cwd);
  }
  pretend(platform);
  const tree = startTree(process.execPath, ['-e', PARENT], { cwd });
  const grandchild = await new Promise<number>((resolve) =>
    tree.child.stdout.once('data', (text) => resolve(Number(text))),
  );
  await tree.kill();
  await vi.waitFor(
    () => expect([tree.child.pid!, grandchild].filter(isRunning)).toEqual([]),
    10_000,
  );
});

test.each([
  ['UTF-8 with a BOM and CRLF', Buffer.from('\uFEFFcafé –\r\nb')],
  ['UTF-16 LE with a BOM', Buffer.from('\uFEFFcafé –\r\nb', 'utf16le')],
  ['UTF-16 BE with a BOM', Buffer.from('\uFEFFcafé –\nb', 'utf16le').swap16()],
  ['UTF-16 with no BOM', Buffer.from('café –\nb', 'utf16le')],
  ['Windows-1252 with CR alone', Buffer.from('caf\xE9 \x96\rb', 'latin1')],
])('%s is read as the same text', (_, bytes) => {
  expect(decodeText(bytes)).toBe('café –\nb');
});

test('a write that fails says why, and leaves what was there', () => {
  const dir = workspace({ 'taken/keep.txt': 'kept' });
  expect(() => writeWhole(path.join(dir, 'taken'), 'new')).toThrow('Cannot write');
  expect(readdirSync(dir)).toEqual(['taken']);
  expect(readFileSync(path.join(dir, 'taken/keep.txt'), 'utf8')).toBe('kept');
});

test('a write through a link changes the file that it points to', () => {
  const dir = workspace({ 'real/a.txt': 'old' });
  const link = path.join(dir, 'link');
  // Only an administrator may link to a file on Windows.
  if (REAL === 'win32') symlinkSync(path.join(dir, 'real'), link, 'junction');
  else symlinkSync(path.join(dir, 'real/a.txt'), link);
  writeWhole(REAL === 'win32' ? path.join(link, 'a.txt') : link, 'new');
  expect(readFileSync(path.join(dir, 'real/a.txt'), 'utf8')).toBe('new');
});

test('on Windows, a write waits for another program to let go of the file', () => {
  const file = path.join(workspace({ 'a.txt': 'old' }), 'a.txt');
  const busy = () => {
    throw Object.assign(new Error('in use'), { code: 'EPERM' });
  };
  vi.spyOn(fs, 'renameSync').mockImplementationOnce(busy).mockImplementationOnce(busy);
  pretend('win32');
  writeWhole(file, 'new');
  expect(readFileSync(file, 'utf8')).toBe('new');
});

test.skipIf(REAL === 'win32')('a write keeps the mode of the file that it replaces', () => {
  const file = path.join(workspace({ 'a.txt': 'old' }), 'a.txt');
  chmodSync(file, 0o600);
  writeWhole(file, 'new');
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test.skipIf(REAL === 'win32')('a write that runs out of room leaves the old file whole', () => {
  const dir = workspace({ 'a.txt': 'old' });
  const write = "require('./src/host/files').writeWhole(process.argv[1], 'x'.repeat(2e7))";
  const limited = ['-c', 'ulimit -f 10000 && exec "$@"', 'sh', process.execPath, '-r', 'tsx/cjs'];
  expect(() =>
    execFileSync('sh', [...limited, '-e', write, path.join(dir, 'a.txt')], { stdio: 'pipe' }),
  ).toThrow(/Cannot write .*EFBIG/);
  expect(readdirSync(dir)).toEqual(['a.txt']);
  expect(readFileSync(path.join(dir, 'a.txt'), 'utf8')).toBe('old');
});

test('a program is never taken from a relative PATH entry, or on Windows from the working folder', () => {
  const dir = workspace({ 'project/tool.exe': '', 'bin/tool.exe': '' });
  const [project, bin] = [path.join(dir, 'project'), path.join(dir, 'bin')];
  for (const folder of [project, bin]) chmodSync(path.join(folder, 'tool.exe'), 0o755);
  const relative = path.relative(process.cwd(), project);
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(project);
  const env = { Path: [relative, project, `"${bin}"`].join(';') };
  const found = programsOnPath('tool', { platform: 'win32', env });
  cwd.mockRestore();
  expect(found).toEqual([path.join(bin, 'tool.exe')]);
});
