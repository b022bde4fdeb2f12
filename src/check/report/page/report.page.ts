import type { WidthMessage } from '../../../document/messages';
import { startDocument } from '../../../document/page/document';
import { post } from '../../../document/page/host';
import { RUN_WIDGETS } from './widgets';

startDocument(RUN_WIDGETS);

const tellWidth = (): void => {
  // A hidden page has no width.
  if (innerWidth > 0) post<WidthMessage>({ type: 'width', pixels: innerWidth });
};
window.addEventListener('resize', tellWidth);
tellWidth();
