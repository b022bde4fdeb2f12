import path from 'node:path';
import { findRuntime, installRuntime, runtimeDir } from '../../src/predict/local/runtime';
import { TOOLS_DIR } from './cache';
import { restoreCertificates, setCertificatesAside } from './certificates';

/** A `FORETRACE_CACHE_DIR` that has the local model's runtime, once `modelRuntime` has run. */
export const LOCAL_CACHE = path.join(TOOLS_DIR, 'local');

/** Installs the runtime as a user's first use does, and gives its main file and its folder. */
export async function modelRuntime(): Promise<{ file: string; dir: string }> {
  const { FORETRACE_CACHE_DIR: usual } = process.env;
  const wereAside = restoreCertificates();
  process.env.FORETRACE_CACHE_DIR = LOCAL_CACHE;
  try {
    return { file: findRuntime() ?? (await installRuntime()), dir: runtimeDir() };
  } finally {
    if (usual === undefined) delete process.env.FORETRACE_CACHE_DIR;
    else process.env.FORETRACE_CACHE_DIR = usual;
    if (wereAside) setCertificatesAside();
  }
}
