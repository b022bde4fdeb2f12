import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { manifestOf, workspaceOf } from '../load/workspace';

export type RunnerName = 'node:test' | 'vitest' | 'jest' | 'mocha';

/** One start of a test runner in the project's `test` script, or in a script that it runs. */
export interface TestCommand {
  runner: RunnerName;
  /** What the script sets, and the files that `dotenv` or `env-cmd` read for it. */
  env: Record<string, string>;
  envFiles: string[];
  /** What Node is given, and what the runner is. */
  nodeArgs: string[];
  args: string[];
}

export function dependenciesOf(root: string): string[] {
  const { dependencies, devDependencies } = manifestOf(testHome(root));
  return Object.keys({ ...dependencies, ...devDependencies });
}

const expanded = (text: string): string =>
  text.replace(
    /\$(?:(\w+)|\{(\w+)(?::?-([^}]*))?\})/g,
    (_all, bare?: string, braced?: string, otherwise?: string) =>
      process.env[bare ?? braced!] || (otherwise ?? ''),
  );

/** A shell line as commands, each a list of words. */
function commandsIn(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const [word] of line.matchAll(/[;&|]+|(?:"[^"]*"|'[^']*'|[^\s;&|"'])+/g)) {
    if (/^[;&|]/.test(word)) commands.push([]);
    else {
      const unquoted = word.replace(
        /'([^']*)'|"([^"]*)"|([^'"]+)/g,
        (_all, ...parts: string[]) => parts[0] ?? expanded(parts[1] ?? parts[2]!),
      );
      commands.at(-1)!.push(unquoted);
    }
  }
  return commands;
}

const RUNNER = /(?:^|[\\/])_?(vitest|jest|mocha)(?:\.[cm]?js)?$/;

/** The values that a command line gives an option, under any of its names. */
export function optionIn(args: string[], name: string, short?: string): string[] {
  const options = { [name]: { type: 'string', multiple: true, ...(short && { short }) } } as const;
  const given = parseArgs({ args, options, strict: false }).values[name];
  return [given].flat().filter((value) => typeof value === 'string');
}

function envFilesIn(words: string[]): string[] {
  const at = words.findIndex((word) => word === 'dotenv' || word === 'env-cmd');
  if (at < 0) return [];
  const named = optionIn(words.slice(at), 'file', words[at] === 'dotenv' ? 'e' : 'f');
  // For `dotenv` the first file wins, and for Node the last.
  return named.length > 0 ? named.reverse() : ['.env'];
}

function commandsOfScript(
  scripts: Record<string, string>,
  name: string,
  outer: Pick<TestCommand, 'env' | 'envFiles'>,
): TestCommand[] {
  const { [name]: line, ...others } = scripts;
  const exported = { ...outer.env };
  return commandsIn(String(line ?? '')).flatMap((words): TestCommand[] => {
    const manager = words.findIndex((word) => /^(npm|pnpm|yarn|run-[sp]|npm-run-all)$/.test(word));
    const called = words.slice(manager + 1).filter((word) => Object.hasOwn(others, word));
    const callsScripts = manager >= 0 && called.length > 0;
    const at = callsScripts ? manager : words.findIndex((word) => RUNNER.test(word));
    const node = words.findIndex((word) => word === 'node' || word === 'tsx');
    const start = node >= 0 && (at < 0 || node < at) ? node : at;
    const head = start < 0 ? words : words.slice(0, start);
    const env = /^(export|set)$/.test(words[0] ?? '') ? exported : { ...exported };
    for (const word of head) {
      const [, variable, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(word) ?? [];
      if (variable !== undefined) env[variable] = value!;
    }
    const around = { env, envFiles: [...outer.envFiles, ...envFilesIn(head)] };
    if (callsScripts) return called.flatMap((script) => commandsOfScript(others, script, around));
    if (at >= 0) {
      const runner = RUNNER.exec(words[at]!)![1] as RunnerName;
      return [
        { ...around, runner, nodeArgs: words.slice(start + 1, at), args: words.slice(at + 1) },
      ];
    }
    return node >= 0 && words.includes('--test')
      ? [{ ...around, runner: 'node:test', nodeArgs: words.slice(node + 1), args: [] }]
      : [];
  });
}

const commandsAt = (folder: string): TestCommand[] =>
  commandsOfScript(manifestOf(folder).scripts ?? {}, 'test', { env: {}, envFiles: [] });

const RUNNER_CONFIG = /^((vitest|jest)\.config|\.mocharc)\./;

/** Where a package's tests are run from: the top of its workspace, if it leaves them to that. */
export function testHome(root: string): string {
  const top = workspaceOf(root);
  const { scripts, jest, mocha } = manifestOf(root);
  if (top === root || scripts?.test || jest || mocha || commandsAt(top).length === 0) return root;
  return readdirSync(root).some((name) => RUNNER_CONFIG.test(name)) ? root : top;
}

export const testCommands = (root: string): TestCommand[] => commandsAt(testHome(root));

/** How the `test` script starts this runner. If it does not, the runner is given nothing. */
export const commandFor = (root: string, runner: RunnerName): TestCommand =>
  testCommands(root).find((command) => command.runner === runner) ?? {
    runner,
    env: {},
    envFiles: [],
    nodeArgs: [],
    args: [],
  };
