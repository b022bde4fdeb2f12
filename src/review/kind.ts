import path from 'node:path';
import { abbreviate } from '../core/format';
import { safeStem, type FileKind } from '../results/kind';
import { basisOfVersions } from './basis';
import { Review, REVIEW_FORMAT } from './format';
import { reviewDocument } from './report/document';
import { headline } from './report/words';

export const REVIEW: FileKind<Review> = {
  name: 'review',
  plural: 'reviews',
  extension: '.ftreview',
  mostKept: 30,
  what: 'saved review',
  format: REVIEW_FORMAT,
  schema: Review,
  fault({ cases, growth, heatCase }) {
    const sized = growth.every(
      (one) => one.cases.length > 0 && one.cases.every((at) => cases[at]?.size),
    );
    return sized && (heatCase === null || cases[heatCase.index])
      ? undefined
      : 'it names a case that it lacks';
  },
  id: ({ createdAt }) => createdAt.replace(/\D/g, ''),
  stem: ({ files }) => safeStem(path.posix.parse(files[0]!.file.old).name),
  describe(review) {
    const { files, labels, createdAt } = review;
    const file = files[0]!.file.old;
    const changed = files.flatMap(({ functions }) => functions).join(', ');
    return {
      title: `Review: ${abbreviate(changed || path.posix.basename(file), 24)}`,
      summary: headline(review),
      models: review.claims.map(({ model }) => model),
      details: [`${file}: ${labels.old} → ${labels.new}`],
      icon: 'git-compare',
      createdAt,
    };
  },
  basis: basisOfVersions,
  toDocument: reviewDocument,
};
