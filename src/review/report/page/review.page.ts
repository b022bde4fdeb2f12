import { startDocument } from '../../../document/page/document';
import { inEditor } from '../../../document/page/host';
import { spotLink } from '../../../document/page/source';
import type { ReviewWidgets } from '../document';
import { diffTable } from './diff';
import { growthCharts } from './growth';
import './review.css';

startDocument<ReviewWidgets>({
  growth: growthCharts,
  diff: ({ file, labels }) => diffTable(file, labels),
  line(spot) {
    const label = `${spot.file}:${spot.line}`;
    return spotLink(`unreached ${label}`, inEditor ? spot : null, label);
  },
});
