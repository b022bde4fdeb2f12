import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { orNothing } from '../../../../core/errors';
import { EXTENSIONS } from '../../source/extensions';

/** The sources that compile to a file of this name. */
const sourcesOf = (file: string): string[] =>
  /\.[cm]?jsx?$/.test(file) ? [file.replace(/js(x?)$/, 'ts$1'), file.replace(/jsx?$/, 'tsx')] : [];

const isFile = (file: string): boolean =>
  orNothing(() => statSync(file, { throwIfNoEntry: false })?.isFile()) ?? false;

/** The file that TypeScript or a bundler takes a path to mean. Those in `overrides` exist too. */
export function fileAt(place: string, sourceFirst: boolean, overrides: object = {}): string | null {
  const endings = [...EXTENSIONS, '.json'];
  const candidates = [
    ...(sourceFirst ? [...sourcesOf(place), place] : [place, ...sourcesOf(place)]),
    ...endings.map((ending) => place + ending),
    ...endings.map((ending) => path.join(place, `index${ending}`)),
  ];
  const found = candidates.find((file) => file in overrides || isFile(file));
  return found === undefined ? null : existsSync(found) ? realpathSync.native(found) : found;
}
