import type { Source } from '../../core/outline';

/** No function has this name, and no debugger gives it to a frame. */
export const TOP_LEVEL_FRAME = '(top level)';

/** The file with its own statements as the body of one more function, which has no header. */
export function withTopLevelAsFunction(source: Source): Source {
  const { statements, clauses, functions } = source.outline;
  const endLine = statements.reduce((last, each) => Math.max(last, each.endLine), 0);
  const top = { name: TOP_LEVEL_FRAME, line: 0, startLine: 0, headerEnd: 0, endLine, parent: null };
  const moved = (index: number | null): number => (index ?? -1) + 1;
  return {
    ...source,
    outline: {
      statements: statements.map((each) => ({ ...each, owner: moved(each.owner) })),
      clauses,
      functions: [top, ...functions.map((each) => ({ ...each, parent: moved(each.parent) }))],
    },
  };
}
