/**
 * The `foretrace` binary. It runs `main.ts` from the code that V8 compiled for the same command
 * before, which takes a quarter off a small call's time. `module.enableCompileCache` can replace
 * this file once Node 20 is dropped.
 */
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';
import { orNothing } from '../core/errors';
import { writeWhole } from '../host/files';
import { cacheDir } from '../host/locations';

const filename = path.join(__dirname, 'cli-main.js');
const command = /^[a-z]+$/.exec(process.argv[2] ?? '')?.[0] ?? 'help';
const kept = path.join(cacheDir('compiled'), `${command}-${process.version}`);
// V8 itself tells one source from another only by its length.
const stamp = Buffer.from(`${filename} ${statSync(filename).ctimeMs}\n`);
const found = orNothing(() => readFileSync(kept));
const fits = found?.subarray(0, stamp.length).equals(stamp);

const source = `(function(require,__dirname,__filename){${readFileSync(filename, 'utf8')}\n})`;
const script = new Script(source, {
  filename,
  cachedData: fits ? found!.subarray(stamp.length) : undefined,
});
// A command that failed early has compiled little of what it usually needs.
process.once('exit', (code) => {
  if (code === 0 && script.cachedDataRejected !== false)
    orNothing(() => writeWhole(kept, Buffer.concat([stamp, script.createCachedData()])));
});
const main = script.runInThisContext() as (require: NodeJS.Require, ...paths: string[]) => void;
main(createRequire(filename), __dirname, filename);
