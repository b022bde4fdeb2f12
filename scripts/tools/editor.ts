import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { programsOnPath } from '../../src/host/programs';
import { installOnce } from './cache';

/** VS Code 1.114, served to a browser. */
const VERSION = '4.114.0';

export interface CodeServer {
  node: string;
  /** The script that `node` runs. The packaged wrapper would split arguments at spaces. */
  entry: string;
  builtinExtensions: string;
}

/** `dir` is a conda environment, an unpacked release or the npm package. */
function codeServerIn(dir: string): CodeServer | undefined {
  const home = [path.join(dir, 'share/code-server'), dir].find((candidate) =>
    existsSync(path.join(candidate, 'out/node/entry.js')),
  );
  if (home === undefined) return undefined;
  const node = ['bin/node', 'lib/node'].map((file) => path.join(dir, file)).find(existsSync);
  return {
    node: node ?? process.execPath,
    entry: path.join(home, 'out/node/entry.js'),
    builtinExtensions: path.join(home, 'lib/vscode/extensions'),
  };
}

function codeServerOnPath(): CodeServer | undefined {
  const [program] = programsOnPath('code-server');
  if (program === undefined) return undefined;
  const above = path.join(realpathSync(program), '../..');
  return codeServerIn(above) ?? codeServerIn(path.dirname(above));
}

function install(dir: string): void {
  const run = (program: string, ...args: string[]): void =>
    void execFileSync(program, args, { stdio: 'inherit' });
  const conda = ['micromamba', 'mamba', 'conda'].find(
    (name) => spawnSync(name, ['--version']).status === 0,
  );
  if (conda !== undefined) {
    const channel = ['--override-channels', '-c', 'conda-forge'];
    return run(conda, 'create', '-q', '-y', '-p', dir, ...channel, `code-server=${VERSION}`);
  }
  if (process.platform === 'win32') {
    throw new Error('code-server has no Windows release. Run the editor tests in WSL.');
  }
  const system = process.platform === 'darwin' ? 'macos' : 'linux';
  const name = `code-server-${VERSION}-${system}-${process.arch === 'x64' ? 'amd64' : 'arm64'}`;
  const url = `https://github.com/coder/code-server/releases/download/v${VERSION}/${name}.tar.gz`;
  const archive = path.join(dir, 'release.tar.gz');
  mkdirSync(dir);
  run('curl', '--fail', '--location', '--output', archive, url);
  run('tar', '-xzf', archive, '-C', dir, '--strip-components=1');
}

/** The one in FORETRACE_CODE_SERVER, else the one on PATH, else one in the tools cache. */
export function codeServer(): CodeServer {
  const chosen = process.env.FORETRACE_CODE_SERVER;
  const found = chosen
    ? codeServerIn(chosen)
    : (codeServerOnPath() ?? codeServerIn(installOnce('code-server', install)));
  if (found !== undefined) return found;
  throw new Error('No code-server was found. Set FORETRACE_CODE_SERVER to the folder that has it.');
}
