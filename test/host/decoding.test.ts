import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DATA_ENCODINGS, decodeText, withPlainLineEndings } from '../../src/host/files';
import { readSource } from '../../src/languages/target';
import { review } from '../../src/review/review';
import { check } from '../../src/check/check';
import { workspace } from '../support/workspace';

/** Each character is one byte. */
const bytes = (text: string): Buffer => Buffer.from(text, 'latin1');
const E_ACUTE = '\xC3\xA9';
const STRAY = {
  py: bytes(`# caf\xE9\ndef size():\n    return len("${E_ACUTE}")\n`),
  js: bytes(`// caf\xE9\nexports.size = function size() {\n  return "${E_ACUTE}".length;\n};\n`),
};

test.each([
  ['py', 'size() + other.size()', 'import other'],
  ['js', 'exports.size() + other.size()', "const other = require('./other.js');"],
] as const)('a stray byte in a .%s comment spoils no letter', async (extension, call, setup) => {
  const root = workspace({
    [`a.${extension}`]: STRAY[extension],
    [`other.${extension}`]: STRAY[extension],
  });
  const file = path.join(root, `a.${extension}`);
  const { actual } = await check({ file, call, setup }, [], { only: ['trace'] });
  expect(actual.outcome).toMatchObject({ kind: 'returned', value: '2' });
});

test('a git revision is decoded as the working copy is', async () => {
  const root = workspace({ 'a.py': STRAY.py });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b.c', ...args], { cwd: root });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'First'],
  ])
    git(...args);
  const file = path.join(root, 'a.py');
  writeFileSync(file, 'def size():\n    return 1\n');
  const spec = { file, ref: 'HEAD', calls: [{ call: 'size()' }], searchInputs: 0 };
  expect((await review(spec, { only: [] })).behaviour.finding).toBeNull();
});

test.each([
  [bytes('x = 1\ny = "# caf\xE9"\n'), 'line 2 is not UTF-8'],
  [Buffer.from('\uFEFFx = 1\n', 'utf16le'), 'null bytes'],
  [bytes('\xEF\xBB\xBF# coding: latin-1\n'), 'byte-order mark'],
  [bytes(`# coding: ascii\nx = "${E_ACUTE}"\n`), 'line 2 is not ascii'],
  [bytes('# coding: cp1252\nx = "\x81"\n'), 'line 2 is not cp1252'],
])('what Python refuses is refused, with the cause: %#', async (content, cause) => {
  const file = path.join(workspace({ 'a.py': content }), 'a.py');
  await expect(readSource(file)).rejects.toThrow(cause);
});

test('a coding line counts below a comment that is in that encoding', async () => {
  const other = bytes('# Jos\xE9\n# coding: cp1252\ndef sign():\n    return "\x80"\n');
  const file = path.join(workspace({ 'a.py': other, 'other.py': other }), 'a.py');
  const spec = { file, call: 'sign() + other.sign()', setup: 'import other' };
  expect((await check(spec, [], { only: ['trace'] })).actual.outcome).toMatchObject({
    value: "'€€'",
  });
});

test('valid UTF-8 is never misread', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: 'binary-ascii' }),
    fc.constantFrom(
      'é',
      '\0',
      '# coding: cp1252\n',
      '<meta charset="windows-1252">',
      '\x1b$B',
      '+AGE-',
    ),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const [data, text] = [pieces.join(''), pieces.join('').replaceAll('\0', '')];
      expect(decodeText(Buffer.from(data), DATA_ENCODINGS)).toBe(withPlainLineEndings(data));
      expect(decodeText(Buffer.from(text))).toBe(withPlainLineEndings(text));
    }),
    { seed: 1, numRuns: 500 },
  );
  const late = `${'a'.repeat(300_000)}é`;
  expect(decodeText(Buffer.from(late)).at(-1)).toBe('é');
});
