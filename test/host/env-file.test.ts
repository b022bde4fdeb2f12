import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEnvFile, readEnvFile } from '../../src/host/env-file';
import { Hider } from '../../src/observe/hide-secrets';
import { fuzzRuns } from '../support/fuzz';
import { workspace } from '../support/workspace';

test.each<[string, Record<string, string>]>([
  ['# note\n\n A = 1 \nB=\n1X=2\nno value\n_C=a=b', { A: '1', B: '', _C: 'a=b' }],
  [
    `A="x\\ny"\nB='x "y"'\nC=x\\ny\nD="open\nE=2`,
    { A: 'x\ny', B: 'x "y"', C: 'x\\ny', D: '"open', E: '2' },
  ],
  ['A="one\nB=two"\nC="C:\\dir\\"\nD="x"', { A: 'one\nB=two', C: 'C:\\dir\\', D: 'x' }],
  ['A=1\nB=${A}${OUTER}${NONE}$A\nA=${A}2', { A: '12', B: '1out$A' }],
  [
    'A=\\${OUTER} \\$\nB=${OUTER}${A:-1}\nC=${constructor}',
    { A: '${OUTER} $', B: '${OUTER}${A:-1}', C: '' },
  ],
  ['export A=1 # why\nB=a#b\nC="a # b" # why', { A: '1', B: 'a#b', C: 'a # b' }],
])('reads %j', (text, variables) => {
  expect(parseEnvFile(text, { OUTER: 'out' })).toEqual(variables);
});

test('reads a file as Windows saves it', () => {
  const text = '\uFEFFA=é\r\nB="x"\r\n';
  const root = workspace({ a: Buffer.from(text), b: Buffer.from(text, 'utf16le') });
  for (const name of ['a', 'b'])
    expect(readEnvFile(path.join(root, name), {})).toEqual({ A: 'é', B: 'x' });
});

test('a quoted value comes back, whatever comments stand around it', () => {
  const value = fc.string({ unit: fc.constantFrom(..."ab #='\n\t{}") });
  const comment = fc.string().map((text) => `#${text}`);
  fc.assert(
    fc.property(value, comment, (text, note) => {
      expect(parseEnvFile(`${note}\nA="${text}"\n${note}\nB=1`, {})).toEqual({ A: text, B: '1' });
    }),
    { seed: 1, ...fuzzRuns(200) },
  );
});

test('a secret is hidden in each spelling, and where it is cut, but not in names', () => {
  const hider = new Hider({ KEY: 'ab\\cd-0123456789', URL: 'db://me:hunter2@host', PIN: '4711' });
  expect(hider.text(String.raw`'ab\\cd-0123456789' hunter2 4711 147110 'ab\cd-012…`)).toBe(
    "'<$KEY>' <$URL> <$PIN> 147110 '<$KEY>…",
  );
  const message = { file: '4711.py', outcome: { value: '4711', cut: false } };
  expect(hider.within(message)).toEqual({ ...message, outcome: { value: '<$PIN>', cut: true } });
  expect(hider.within({ values: [{ kind: 'scalar', text: '4711' }] })).toEqual({
    values: [{ kind: 'other' }],
  });
});
