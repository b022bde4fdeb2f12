import path from 'node:path';
import { PEAK_MEANING } from '../../core/peak';
import { decodeUtf8 } from '../../host/files';
import { shippedFile } from '../../host/locations';
import type { Language } from '../language';
import { convention } from './convention';
import { FOR_OTHER_HOOKS, passFlags, plugAndPlay, testStart } from './probe/flags';
import { EXTENSIONS } from './source/extensions';

const probeFile = (name: string): string => shippedFile(`dist/probes/javascript/${name}`);

export const javascript: Language = {
  id: 'javascript',
  name: 'JavaScript',
  extensions: EXTENSIONS,
  editorIds: ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'],
  runtimeOption: { name: 'node', help: 'the Node.js executable' },
  lineComment: '//',
  declare: (name, value) => `const ${name} = ${value};`,
  convention,
  memory: {
    meaning: `${PEAK_MEANING}. Garbage is not counted`,
    floorBytes: 1_000_000,
  },
  compiling: { seconds: 0.003, bytes: 400_000 },
  decode: (bytes) => Promise.resolve(decodeUtf8(bytes)),
  looseRoot: (file) => path.dirname(file),
  findRuntime: async ({ root, chosen }) => (await import('./node-runtime')).findNode(root, chosen),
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
  ],
  probeCommand(executable, requestFile, request, env) {
    const test =
      request.entry?.kind === 'test'
        ? testStart(request.root, probeFile('node-test-reporter.mjs'))
        : null;
    return {
      command: executable,
      args: [
        ...passFlags(request.pass),
        ...(test?.flags ?? []),
        probeFile(`${request.pass}.cjs`),
        requestFile,
      ],
      env: {
        ...test?.env,
        ...plugAndPlay(request.root, { ...env, ...test?.env }),
        ...FOR_OTHER_HOOKS,
        ...(process.versions.electron &&
          executable === process.execPath && { ELECTRON_RUN_AS_NODE: '1' }),
      },
    };
  },
  expressions: async () => (await import('./expressions')).readExpression,
  syntax: async () => (await import('./syntax')).syntax,
};
