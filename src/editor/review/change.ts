import type * as vscode from 'vscode';
import type { ReviewOptions } from '../../api';
import { withPlainLineEndings } from '../../host/files';
import type { Sizes } from '../../core/sizes';
import { projectOptionsIn } from '../../languages/target';
import type { Asker } from '../../predict/asker';
import { acceptableIn } from '../../review/behaviour/accepted-file';
import type { Review } from '../../review/format';
import { behaviourText, verdictMark } from '../../review/report/words';
import type { ReviewSpec, VersionsSpec } from '../../review/spec';
import { specFor, type CallSpec } from '../target';
import type { Card } from './card';
import type { DiffView } from './diff';

/** Two versions, and how they are to be compared. */
export interface Change {
  uri: vscode.Uri;
  versions: Pick<VersionsSpec, 'ref' | 'newFile' | 'newText' | 'newLabel'>;
  /** The original's text, if it is not to be read from the document. */
  base?: string;
  /** The document's text when `newText` was made. */
  startedFrom?: string;
  /** With no call, test or script in it, the review finds its own. */
  call?: CallSpec;
  sizes?: Sizes;
  accept?: ReviewSpec['accept'];
  /** The function that the cursor was in, which is the one to call if it changed. */
  atCursor?: string;
  /** The change's own author, in place of the chosen models. */
  author?: Asker;
}

/** A change that has a diff. */
export interface OpenChange extends Change {
  /** What its diff shows, where its review does not say. */
  view: Pick<DiffView, 'id' | 'pair' | 'labels' | 'part' | 'verdict' | 'isInList'>;
  result?: Review;
  /** The row of the Runs view that it belongs to, if not that of its own review. */
  entryId?: string;
  /** More sentences for its card. */
  said?: string[];
  /** Where its diff put the cursor. */
  line?: number;
  /** Reviews it, where the public `review` alone would not do. Undefined if that gave no review. */
  compare?: (spec: ReviewSpec, options: ReviewOptions) => Promise<Review | undefined>;
  /** While a job waits for leave to run it, this gives that leave. */
  agree?: () => void;
}

/** Undefined where the notes after the lines say it all. A saved review has only its `result`. */
export function cardOf({ result, said = [], view, accept }: Partial<OpenChange>): Card | undefined {
  const { finding, accepted } = result?.behaviour ?? {};
  if (!finding && !accepted && !result?.claims.length && said.length === 0) return undefined;
  const link = (command: string): Card['links'][string] => [`foretrace.${command}`, view!.id];
  return {
    heading: [view?.part?.name, view?.verdict ?? verdictMark(result!).text]
      .filter(Boolean)
      .join(': '),
    review: result,
    said: [...(finding ? [`${behaviourText(result!.behaviour)}.`] : []), ...said],
    links: {
      ...(view &&
        result &&
        acceptableIn(result).length > 0 && {
          'Accept the difference, and time it': link('acceptDifference'),
        }),
      ...(accept && accepted && { 'Keep it accepted, in a file to commit': link('keepAccepted') }),
      ...(view?.pair.text.old &&
        view.pair.text.new && {
          [result ? 'Another call…' : 'Give a call…']: link('reviewWithCall'),
        }),
      ...(view && result && { 'Open report': link('showReview') }),
    },
  };
}

export async function versionsOf({ uri, versions, base }: Change): Promise<VersionsSpec> {
  const { file, overrides, ...project } = await specFor(uri, {});
  return {
    ...versions,
    file,
    ...projectOptionsIn(project),
    overrides: {
      ...overrides,
      ...(base !== undefined && { [file]: withPlainLineEndings(base) }),
    },
  };
}
