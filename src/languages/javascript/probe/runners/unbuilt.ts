import path from 'node:path';
import type { ProbeRequest } from '../../../protocol';
import { withOwnBuiltins } from '../builtins';
import { inOwnPackage } from '../load/packages';
import { isNodes, isPath, Resolver } from '../load/resolve';
import { isLibrary } from '../load/workspace';

/** Leads a runner that resolves imports for itself from a package's built files to their source. */
export class Unbuilt {
  /** The files that the runner would never have met, and may not know how to compile. */
  readonly files = new Set<string>();
  private readonly resolver: Resolver;

  constructor(request: ProbeRequest) {
    this.resolver = new Resolver(request);
  }

  /** The file to load in place of what the runner `found`. Null leaves the matter to the runner. */
  sourceFor(
    specifier: string,
    importer: string,
    conditions: string[],
    found?: string,
  ): string | null {
    return withOwnBuiltins(() => {
      if (!path.isAbsolute(importer) || isLibrary(importer) || isNodes(specifier)) return null;
      if (found !== undefined && isLibrary(found)) return null;
      const built = isPath(specifier) ? null : inOwnPackage(specifier, importer, conditions, found);
      const source =
        built?.source ??
        (this.files.has(importer) && !(built && found)
          ? (this.resolver.preferred(specifier, importer, conditions) ??
            this.resolver.fallback(specifier, importer))
          : null);
      if (source !== null) this.files.add(source);
      return source;
    });
  }
}
