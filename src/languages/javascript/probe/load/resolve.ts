import { existsSync, realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { orNothing } from '../../../../core/errors';
import { EXTENSIONS, isTypeScript } from '../../source/extensions';
import { aliasesOf } from './settings';

export const isLibrary = (file: string): boolean => /[\\/]node_modules[\\/]/.test(file);

/** Files that a bundler turns into an address or a style sheet. */
export const isAsset = (file: string): boolean =>
  /\.(css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34])$/i.test(file);

/** The code for an asset's value: its path, or for a CSS module each class's own name. */
export const assetValue = (file: string): string =>
  /\.module\.\w+$/.test(file)
    ? 'new Proxy({},{get:(_,name)=>typeof name=="string"&&name!="__esModule"?name:void 0})'
    : JSON.stringify(file);

/** The sources that compile to a file of this name. */
const sourcesOf = (file: string): string[] =>
  /\.[cm]?jsx?$/.test(file) ? [file.replace(/js(x?)$/, 'ts$1'), file.replace(/jsx?$/, 'tsx')] : [];

const isFile = (file: string): boolean =>
  orNothing(() => statSync(file, { throwIfNoEntry: false })?.isFile()) ?? false;

/** Finds what an import means to TypeScript or a bundler. Null leaves it to Node. */
export class Resolver {
  constructor(private readonly overrides: Record<string, string>) {}

  /** For before Node is asked: where TypeScript would not choose as Node does. */
  preferred(specifier: string, importer: string): string | null {
    if (isLibrary(importer) || isBuiltin(specifier)) return null;
    if (isPath(specifier))
      return isTypeScript(importer) ? this.fallback(specifier, importer) : null;
    for (const alias of aliasesOf(importer)(specifier)) {
      const found = this.fileAt(path.normalize(alias), true);
      if (found !== null) return found;
    }
    return null;
  }

  /** For when Node finds nothing. */
  fallback(specifier: string, importer: string): string | null {
    if (isLibrary(importer) || !isPath(specifier)) return null;
    const folderOnly = /(^|\/)\.{0,2}$/.test(specifier);
    const place = path.resolve(path.dirname(importer), specifier);
    return this.fileAt(folderOnly ? path.join(place, 'index') : place, isTypeScript(importer));
  }

  private fileAt(place: string, sourceFirst: boolean): string | null {
    const endings = [...EXTENSIONS, '.json'];
    const candidates = [
      ...(sourceFirst ? [...sourcesOf(place), place] : [place, ...sourcesOf(place)]),
      ...endings.map((ending) => place + ending),
      ...endings.map((ending) => path.join(place, `index${ending}`)),
    ];
    const found = candidates.find((file) => file in this.overrides || isFile(file));
    return found === undefined ? null : existsSync(found) ? realpathSync.native(found) : found;
  }
}

const isPath = (specifier: string): boolean =>
  /^\.\.?([\\/]|$)/.test(specifier) || path.isAbsolute(specifier);
