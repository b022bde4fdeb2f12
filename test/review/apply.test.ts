import { expect, test } from 'vitest';
import { languageOf } from '../../src/languages/registry';
import { splice } from '../../src/review/versions/splice';

const spliced = async (file: string, text: string, code: string) =>
  splice(text, code, { file }, await languageOf(file).syntax())?.text;

const PYTHON = { old: 'def f():\n    return 1\n', new: 'def f():\n    return math.e\n' };
const SCRIPT = { old: 'function f() { return 1; }\n', new: 'function f() { return os.EOL; }\n' };

test.each([
  ['#!/usr/bin/env python3', ''],
  ['#!/usr/bin/env python3\n# -*- coding: latin-1 -*-', '# About f.\n'],
  ['# Copyright 2020 A. Author\n# Use it as you please.', ''],
  ['# /// script\n# dependencies = []\n# ///', '# About f.\n'],
  ['# mypy: ignore-errors', ''],
  ['#!/usr/bin/python\n"""Its "docstring".\n\nMore."""', ''],
  ['"""Doc."""\nfrom __future__ import (\n    annotations,\n)  # Why.', '# About f.\n'],
  ['# Some tools.', '\n# About f.\n'],
])('a Python import goes below %j', async (header, comment) => {
  expect(
    await spliced('a.py', `${header}\n${comment}${PYTHON.old}`, `import math\n${PYTHON.new}`),
  ).toBe(`${header}\n\nimport math\n${comment}${PYTHON.new}`);
});

test.each([
  ['#!/usr/bin/env node', '/** About f. */\n'],
  ["#!/usr/bin/env node\n'use strict';", ''],
  ['// Some tools.\n"use client" // Why.\n\'use strict\'', '// About f.\n'],
  ['/*\n * MIT License\n */', '/** About f. */\n'],
  ['/// <reference types="node" />\n// @ts-nocheck', '// eslint-disable-next-line\n'],
  ['/* eslint-disable */\n/** @jsx h */', '// @ts-expect-error\n'],
  ['const a = 1; /* One,\n   or so. */', ''],
])('a TypeScript import goes below %j', async (header, comment) => {
  const line = "import os from 'node:os';";
  expect(
    await spliced('a.ts', `${header}\n${comment}${SCRIPT.old}`, `${line}\n${SCRIPT.new}`),
  ).toBe(`${header}\n\n${line}\n${comment}${SCRIPT.new}`);
});

test("with no header, an import goes above the function's own comment", async () => {
  expect(await spliced('a.py', `# About f.\n${PYTHON.old}`, `import math\n${PYTHON.new}`)).toBe(
    `import math\n\n# About f.\n${PYTHON.new}`,
  );
});

test('a new __future__ import goes above all other imports', async () => {
  const future = 'from __future__ import annotations';
  expect(
    await spliced(
      'a.py',
      `"""Doc."""\nimport os\n${PYTHON.old}`,
      `${future}\nimport math\n${PYTHON.new}`,
    ),
  ).toBe(`"""Doc."""\n\n${future}\nimport os\n\nimport math\n${PYTHON.new}`);
});
