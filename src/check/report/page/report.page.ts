import { startDocument } from '../../../document/page/document';
import { RUN_WIDGETS } from './widgets';

startDocument(RUN_WIDGETS);
