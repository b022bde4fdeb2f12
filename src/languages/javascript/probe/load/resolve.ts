import { isBuiltin } from 'node:module';
import path from 'node:path';
import type { ProbeRequest } from '../../../protocol';
import { isTypeScript } from '../../source/extensions';
import { Cache } from './cache';
import { fileAt } from './files';
import { inOwnPackage } from './packages';
import { aliasesOf } from './settings';
import { viteAliases } from './vite-aliases';
import { isLibrary } from './workspace';

/** Files that a bundler turns into an address or a style sheet. */
export const isAsset = (file: string): boolean =>
  /\.(css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34])$/i.test(file);

/** The code for an asset's value: its path, or for a CSS module each class's own name. */
export const assetValue = (file: string): string =>
  /\.module\.\w+$/.test(file)
    ? 'new Proxy({},{get:(_,name)=>typeof name=="string"&&name!="__esModule"?name:void 0})'
    : JSON.stringify(file);

/** Finds what an import means to TypeScript or a bundler. Null leaves it to Node. */
export class Resolver {
  private readonly overrides: Record<string, string>;
  private readonly throughVite: ReturnType<typeof viteAliases>;
  /** Looking again would add to the time of a script's `require`. */
  private readonly sources = new Map<string, string | null>();

  constructor({ overrides, cacheDir }: ProbeRequest) {
    this.overrides = overrides;
    this.throughVite = viteAliases(new Cache(cacheDir));
  }

  /** The specifier to go on with, which an alias may have changed. */
  aliased(specifier: string, importer: string): string {
    const isLeft = isLibrary(importer) || isPath(specifier) || isNodes(specifier);
    return isLeft ? specifier : this.throughVite(specifier, importer);
  }

  /** For before Node is asked: where TypeScript would not choose as Node does. */
  preferred(specifier: string, importer: string, conditions: string[]): string | null {
    if (isLibrary(importer) || isNodes(specifier)) return null;
    if (isPath(specifier))
      return isTypeScript(importer) ? this.fallback(specifier, importer) : null;
    for (const alias of aliasesOf(importer)(specifier)) {
      const found = fileAt(path.normalize(alias), true, this.overrides);
      if (found !== null) return found;
    }
    const key = JSON.stringify([specifier, path.dirname(importer), conditions]);
    if (!this.sources.has(key))
      this.sources.set(key, inOwnPackage(specifier, importer, conditions)?.source ?? null);
    return this.sources.get(key) ?? null;
  }

  /** For when Node finds nothing. */
  fallback(specifier: string, importer: string): string | null {
    if (isLibrary(importer) || !isPath(specifier)) return null;
    const folderOnly = /(^|\/)\.{0,2}$/.test(specifier);
    const place = path.resolve(path.dirname(importer), specifier);
    const file = folderOnly ? path.join(place, 'index') : place;
    return fileAt(file, isTypeScript(importer), this.overrides);
  }
}

export const isNodes = (specifier: string): boolean =>
  isBuiltin(specifier) || /^(data|file):/.test(specifier);

export const isPath = (specifier: string): boolean =>
  /^\.\.?([\\/]|$)/.test(specifier) || path.isAbsolute(specifier);
