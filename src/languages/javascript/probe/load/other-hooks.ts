import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { fileURLToPath } from 'node:url';

/**
 * The project may hook Node's loaders too. Its hooks go on working, on the probe's code: while a
 * file is being loaded, that is what reading the file gives.
 */
export const standIns = new Map<string, string>();

/** It finds files, and compiles none. */
const PLUG_AND_PLAY = /--\S+ ("[^"]*|\S*)\.pnp\.(cjs|loader\.mjs)"?/g;

/** Whether Node ran other code ahead of the probe, which may have hooked the loaders first. */
export const hasPreloads = (): boolean =>
  /(^|\s)(-r|--require|--import|--(experimental[-_])?loader)\b/.test(
    process.env.NODE_OPTIONS?.replace(PLUG_AND_PLAY, '') ?? '',
  );

function standInFor([given, options]: unknown[]): string | Buffer | undefined {
  if (standIns.size === 0) return undefined;
  const file = given instanceof URL && given.protocol === 'file:' ? fileURLToPath(given) : given;
  const code = standIns.get(file as string);
  const asText =
    typeof options === 'string' || Boolean((Object(options) as { encoding?: string }).encoding);
  return code === undefined || asText ? code : Buffer.from(code);
}

let serving = false;

export function serveStandIns(): void {
  if (serving) return;
  serving = true;
  fs.readFileSync = new Proxy(fs.readFileSync, {
    apply: (read, self, given) =>
      standInFor(given) ?? (Reflect.apply(read, self, given) as unknown),
  });
  fs.promises.readFile = new Proxy(fs.promises.readFile, {
    apply(read, self, given) {
      const code = standInFor(given);
      return code === undefined
        ? (Reflect.apply(read, self, given) as unknown)
        : Promise.resolve(code);
    },
  });
  syncBuiltinESMExports();
}
