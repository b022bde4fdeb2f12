import dgram from 'node:dgram';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import path from 'node:path';
import { before } from '../builtins';
import { beforeChanges, beforePrograms } from '../watch/actions';

// Taken now, because a program may replace them.
const { mkdirSync, rmSync } = fs;

/**
 * Keeps an input that nobody has seen from acting outside the process. It is no sandbox. It must
 * be made before the project loads, because modules take these functions as they do.
 */
export class Guard {
  /** What the input tried, even if it then caught the error. */
  tried: string | null = null;
  triedToWrite = false;
  active = false;
  private readonly here: string;
  private readonly allowed: string[];

  constructor(dir: string, cacheDir: string) {
    const temporary = path.join(dir, 'tmp');
    fs.mkdirSync(temporary);
    this.here = path.join(temporary, 'here');
    Object.assign(process.env, { TMPDIR: temporary, TEMP: temporary, TMP: temporary });
    // On macOS the temporary folder is behind a link, which a program may resolve.
    this.allowed = [dir, fs.realpathSync.native(dir), cacheDir];

    beforeChanges(
      (name, paths) => paths.every((file) => this.mayChange(file)) || this.block(name, true),
    );
    beforePrograms((name) => this.block(name));
    this.watch(net.Socket.prototype, ['connect']);
    this.watch(net.Server.prototype, ['listen']);
    this.watch(dgram.Socket.prototype, ['send', 'bind']);
    this.watch(process, ['kill']);
    this.watch(globalThis, ['fetch']);
    syncBuiltinESMExports();
  }

  /** Makes a new folder the working one, where an input may write. Gives the way back. */
  goElsewhere(): () => void {
    const left = process.cwd();
    rmSync(this.here, { recursive: true, force: true });
    mkdirSync(this.here, { recursive: true });
    process.chdir(this.here);
    return () => process.chdir(left);
  }

  private mayChange(file: string): boolean {
    return this.allowed.some((folder) => {
      const inside = path.relative(folder, file);
      return inside.split(path.sep)[0] !== '..' && !path.isAbsolute(inside);
    });
  }

  private watch(holder: object, names: string[]): void {
    for (const name of names) before(holder, [name], () => this.block(name));
  }

  private block(name: string, writes = false): void {
    if (!this.active) return;
    [this.tried, this.triedToWrite] = [name, writes];
    throw new Error(`Foretrace does not let a generated input call ${name}.`);
  }
}
