import { safeId } from '../../results/history';
import type { FileKind, ResultKind } from '../../results/kind';

/** Tells a row of the Runs view from all the others. */
export const entryId = ({ kind, id }: { kind: ResultKind; id: string }): string =>
  `${kind.name} ${safeId(id)}`;

export const entryIdOf = <Result>(kind: FileKind<Result>, result: Result): string =>
  entryId({ kind, id: kind.id(result) });
