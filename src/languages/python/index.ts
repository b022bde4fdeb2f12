import { PEAK_MEANING } from '../../core/peak';
import { shippedFile } from '../../host/locations';
import type { Language } from '../language';
import { convention } from './convention';
import { decodePython } from './decode';
import { packageRoot } from './package-root';

export const python: Language = {
  id: 'python',
  name: 'Python',
  extensions: ['.py', '.pyw'],
  editorIds: ['python'],
  runtimeOption: { name: 'python', help: 'the Python interpreter' },
  lineComment: '#',
  declare: (name, value) => `${name} = ${value}`,
  convention,
  memory: {
    meaning: PEAK_MEANING,
    floorBytes: 10_000,
    followsBlocks: true,
  },
  seedsHashes: true,
  decode: decodePython,

  looseRoot: packageRoot,
  async findRuntime(where) {
    const { behindShim, findPython } = await import('./runtime');
    return behindShim(findPython(where), where.root);
  },
  envFile: '.env',
  activate: async (where, given) => (await import('./activate')).activate(where, given),

  passes: [
    'trace',
    'time',
    'memory',
    'resident',
    'profile',
    'allocation',
    'conditions',
    'checkpoints',
    'values',
    'behaviour',
    'turns',
    'extract',
    'debuggee',
  ],
  probeCommand: (executable, requestFile, request, env) => ({
    command: executable,
    args: [shippedFile('dist/probes/python/main.py'), requestFile, request.cacheDir],
    env: {
      PYTHONHASHSEED: request.variation > 0 ? `${request.variation}` : env.PYTHONHASHSEED || '0',
      PYTHONIOENCODING: 'utf-8:backslashreplace',
      // For the program's own children too: nothing may be written into the project.
      PYTHONDONTWRITEBYTECODE: '1',
    },
  }),

  expressions: async () => (await import('./expressions')).readExpression,
  syntax: async () => (await import('./syntax')).pythonSyntax,
  debugAdapter: async () => (await import('./debugpy')).debugpy,
};
