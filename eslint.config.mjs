import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** Imports point left: a folder may import only from itself and from earlier groups. */
const LAYERS = [
  ['core'],
  ['host'],
  ['languages'],
  ['observe', 'predict'],
  ['document'],
  ['results'],
  ['check'],
  ['review', 'bench', 'study'],
  ['classroom', 'debug'],
  ['api'],
  ['agents'],
  ['editor', 'cli'],
];

const layerRules = LAYERS.flatMap((group, depth) =>
  group.map((folder) => {
    const later = LAYERS.slice(depth)
      .flat()
      .filter((other) => other !== folder);
    // A subfolder may share a layer's name (editor/bench), so only paths that reach src/ count.
    return [0, 1, 2, 3].map((nesting) => ({
      files: [`src/${folder}/${'*/'.repeat(nesting)}*.{ts,mts}`],
      rules: {
        'no-restricted-imports': [
          'error',
          {
            patterns: [
              {
                regex: `^(\\.\\./){${nesting + 1}}(${later.join('|')})(/|$)`,
                message: 'Imports point left: see docs/architecture.md.',
              },
              ...(folder === 'editor'
                ? []
                : [{ regex: '^vscode$', message: 'Only src/editor imports vscode.' }]),
              ...(folder === 'core' ? [{ regex: '^node:', message: 'core does no I/O.' }] : []),
            ],
          },
        ],
      },
    }));
  }),
).flat();

export default defineConfig(
  { ignores: ['dist/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      'no-undef': 'off',
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['src/**/*.{ts,mts}', 'scripts/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  // Programs that Foretrace measures are called from outside, so their functions look unused.
  {
    files: [
      'examples/**',
      'suites/**',
      'media/gallery/**',
      'test/fixtures/**',
      'scripts/trust/*.cjs',
    ],
    rules: { '@typescript-eslint/no-unused-vars': 'off' },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  layerRules,
);
