#!/usr/bin/env node
/** The `foretrace` binary. From Node 22.8 on, it lets Node keep the compiled `main.ts`. */
import module, { createRequire } from 'node:module';
import { cacheDir } from '../host/locations';

(module as { enableCompileCache?: (dir: string) => void }).enableCompileCache?.(
  cacheDir('compiled'),
);
createRequire(__filename)('./cli-main.js');
