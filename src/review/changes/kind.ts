import { abbreviate } from '../../core/format';
import { safeStem, type FileKind } from '../../results/kind';
import { basisOfVersions } from '../basis';
import { REVIEW } from '../kind';
import { toSarif, toWorkflowCommands } from './annotations';
import { changesDocument } from './document';
import { Changes, CHANGES_FORMAT } from './format';
import { changesHeadline } from './words';

export const CHANGES: FileKind<Changes> = {
  name: 'changes',
  plural: 'changes',
  extension: '.ftchanges',
  mostKept: 10,
  what: 'saved review of changes',
  format: CHANGES_FORMAT,
  schema: Changes,
  fault({ functions, reviews }) {
    const isWhole = functions.every(({ review, verdict, speedup }) =>
      review === null ? verdict === 'not-reviewed' && speedup === null : reviews[review],
    );
    return isWhole
      ? reviews.map((review) => REVIEW.fault!(review)).find(Boolean)
      : 'it names a review that it lacks';
  },
  id: ({ createdAt }) => createdAt.replace(/\D/g, ''),
  stem: ({ labels }) => safeStem(`changes-since-${labels.old}`),
  describe: (changes) => ({
    title: `Changes since ${abbreviate(changes.labels.old, 24)}`,
    summary: changesHeadline(changes),
    models: [...new Set(changes.reviews.flatMap((review) => REVIEW.describe(review).models))],
    details: [`${changes.labels.old} → ${changes.labels.new}`],
    icon: 'git-pull-request',
    createdAt: changes.createdAt,
  }),
  basis: basisOfVersions,
  toDocument: changesDocument,
  forms: [
    { label: 'SARIF', extension: '.sarif', render: toSarif },
    { label: 'SARIF as JSON', extension: '.sarif.json', render: toSarif },
    { label: 'GitHub annotations', extension: '.annotations', render: toWorkflowCommands },
  ],
};
