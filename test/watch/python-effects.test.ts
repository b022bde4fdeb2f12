import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { PYTHON_VERSIONS } from '../../scripts/tools/pythons';
import { project } from '../python/calls';
import { pass, serverPort } from './passes';

const WRITES = `
  import os, pathlib, shutil, socket, sqlite3, subprocess, sys, threading
  open("loaded.txt", "w").close()

  def act(port):
      for _ in range(2):
          with open("log.txt", "a") as file:
              file.write("x")
      os.mkdir("made")
      os.rename("old.txt", "made/new.txt")
      os.chmod("kept.txt", 0o644)
      pathlib.Path("gone.txt").unlink()
      shutil.rmtree("tree")
      thread = threading.Thread(target=shutil.copyfile, args=("kept.txt", "copy.txt"))
      thread.start()
      thread.join()
      subprocess.run("exit 0", shell=True)
      socket.create_connection(("localhost", port)).close()
      socket.socket(type=socket.SOCK_DGRAM).sendto(b"", ("127.0.0.1", port))
      with sqlite3.connect("data.db") as database:
          database.execute("create table t(a)")
      database.close()
  `;

const HARMLESS = `
  import asyncio, concurrent.futures, ctypes.util, http.server, os, platform, shutil, sqlite3
  import tempfile, threading, urllib.request

  def act():
      open(os.devnull, "w").close()
      open("subject.py").close()
      os.makedirs("tree", exist_ok=True)
      shutil.rmtree("absent", ignore_errors=True)
      with tempfile.TemporaryDirectory() as folder:
          shutil.copytree("tree", os.path.join(folder, "tree"))
          sqlite3.connect(os.path.join(folder, "t.db")).execute("create table t(a)").connection.close()
      sqlite3.connect(":memory:").execute("create table t(a)")
      sqlite3.connect("empty.db").execute("select * from sqlite_master")
      asyncio.run(asyncio.sleep(0.05))
      platform.processor(), ctypes.util.find_library("m")
      server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
      threading.Thread(target=server.handle_request).start()
      direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
      status = direct.open(f"http://127.0.0.1:{server.server_port}/").status
      with concurrent.futures.ProcessPoolExecutor(1) as pool:
          return status, pool.submit(abs, -1).result()
  `;

const FILES = {
  'old.txt': '',
  'kept.txt': '',
  'gone.txt': '',
  'tree/leaf.txt': '',
  'empty.db': '',
};

describe.each(PYTHON_VERSIONS)('on Python %s', (python) => {
  test('writes, programs and connections are told once each, from loading on', async () => {
    const port = await serverPort();
    const { file } = project({ 'subject.py': WRITES, ...FILES });
    const setup = 'open("set-up.txt", "w").close()';
    const { effects, value } = await pass({ file, python, setup, call: `act(${port})` });
    expect(value).toBe('None');
    expect(effects).toEqual([
      ...['loaded.txt', 'set-up.txt', 'log.txt', 'made', 'old.txt', 'made/new.txt']
        .concat('kept.txt', 'gone.txt', 'tree', 'copy.txt')
        .map((name) => `write ${name}`),
      'program exit',
      `connection localhost:${port}`,
      `connection 127.0.0.1:${port}`,
      'write data.db',
    ]);
  });

  test('what is harmless raises no alarm', async () => {
    const { file } = project({ 'subject.py': HARMLESS, ...FILES });
    const { effects, value } = await pass({ file, python, call: 'act()' });
    expect({ effects, value }).toEqual({ effects: [], value: '(200, 1)' });
  });

  test("a worker's writes count, in an untouched pass too", async () => {
    const { file } = project(`
      import multiprocessing
      def write(name):
          open(name, "w").close()
      def act():
          for method in {"spawn", multiprocessing.get_start_method()}:
              with multiprocessing.get_context(method).Pool(1) as pool:
                  pool.map(write, ["both.txt", "spawned.txt" if method == "spawn" else "both.txt"])
      `);
    const { effects } = await pass({ file, python, call: 'act()' }, { pass: 'time' });
    expect(effects.sort()).toEqual(['write both.txt', 'write spawned.txt']);
  });
});

test('at most twenty are told, before the process dies, and none without watch', async () => {
  const { file } = project(`
    import os
    def act():
        for n in range(30):
            open(f"{n}.txt", "w").close()
        os._exit(1)
    `);
  expect((await pass({ file, call: 'act()' })).effects).toHaveLength(20);
  expect((await pass({ file, call: 'act()' }, { watch: false })).effects).toEqual([]);
});

test.runIf(process.platform === 'linux')("C code's files and connections are found", async () => {
  const port = await serverPort();
  const { file } = project(`
    import ctypes, struct
    def act(port):
        c = ctypes.CDLL(None)
        c.write(c.creat(b"native.bin", 0o644), b"x", 1)
        address = struct.pack("H", 2) + struct.pack("!H4B8x", port, 127, 0, 0, 1)
        return c.connect(c.socket(2, 1, 0), address, 16)
    `);
  const { effects } = await pass({ file, call: `act(${port})` });
  expect(effects).toEqual(['write native.bin', `connection 127.0.0.1:${port}`]);
});

test("a test's fixtures count, and neither pytest nor a library's import does", async () => {
  const { file, root } = project({
    'subject.py': 'import asks\ndef double(n):\n    return 2 * n\n',
    'site-packages/asks.py': 'import subprocess\nsubprocess.run("exit 0", shell=True)\n',
    'test_subject.py': `
      import sys, pytest
      sys.path.append("site-packages")
      from subject import double
      @pytest.fixture
      def logged():
          yield
          with open("log.txt", "a") as file:
              file.write("x")
      def test_double(tmp_path, logged):
          (tmp_path / "a.txt").write_text(str(double(1)))
      `,
  });
  const { effects, chance } = await pass({ file, test: 'test_subject.py::test_double' });
  expect({ effects, chance }).toEqual({ effects: ['write log.txt'], chance: [] });
  expect(readFileSync(path.join(root, 'log.txt'), 'utf8')).toBe('x');
});
