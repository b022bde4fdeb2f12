import path from 'node:path';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { InputError } from '../../core/errors';
import type { OutlineFunction, Source, Statement } from '../../core/outline';
import type { DebugLink } from './link';
import { bareName } from './stops';

/**
 * Breakpoints on every statement of some functions. Running from one to the next sees what
 * `stepIn` loses: other tasks while one awaits, and calls from code that is stepped over.
 */
export class Breakpoints {
  /** What the adapter has now, by file, so that only changes are sent. */
  private readonly sent = new Map<string, string>();

  constructor(
    private readonly link: DebugLink,
    private readonly root: string,
    private readonly condition: string,
  ) {}

  /** `muted` is a statement to pass over, because it stops again and again without a step. */
  async set(
    watched: { source: Source; functions: OutlineFunction[] }[],
    muted?: Statement,
  ): Promise<void> {
    const { condition } = this;
    for (const { source, functions } of watched) {
      const lines = linesOf(source, new Set(functions), muted);
      if (!this.changes(source.file, lines)) continue;
      const { breakpoints } = await this.link.request<DebugProtocol.SetBreakpointsResponse['body']>(
        'setBreakpoints',
        {
          source: { path: path.join(this.root, source.file) },
          breakpoints: lines.map((line) => ({ line, condition })),
        },
      );
      const refused = breakpoints.find(({ verified }) => !verified);
      if (refused === undefined) continue;
      throw new InputError(
        'debugger-failed',
        `The debugger cannot stop in ${source.file} (${refused.message ?? 'no reason given'}).`,
        'Save the file, or record with the probe (--recorder probe).',
      );
    }
    const names = [...new Set(watched.flatMap(({ functions }) => functions.map(bareName)))];
    if (!this.changes('', names)) return;
    const breakpoints = names.map((name) => ({ name, condition }));
    await this.link.request('setFunctionBreakpoints', { breakpoints });
  }

  private changes(key: string, items: readonly (string | number)[]): boolean {
    const before = this.sent.get(key) ?? '';
    this.sent.set(key, items.join());
    return before !== items.join();
  }
}

/** A statement's first stop may be on any of its lines. */
function linesOf(
  { outline }: Source,
  functions: Set<OutlineFunction>,
  muted?: Statement,
): number[] {
  const lines = new Set<number>();
  for (const statement of outline.statements) {
    const owner = outline.functions[statement.owner ?? -1];
    if (statement === muted || owner === undefined || !functions.has(owner)) continue;
    for (let line = statement.startLine; line <= statement.headerEnd; line++) lines.add(line);
  }
  return [...lines];
}
