import type { HostMessage, PageMessage } from '../html';
import type { ReportView } from '../view/types';
import { startPage } from '../../../document/page/start';
import { onMessage, post, rememberFor } from '../../../document/page/host';
import { runParts, selectPrediction } from './parts';

onMessage<HostMessage>(
  (message) => message.type === 'select' && selectPrediction(message.prediction),
);

startPage<ReportView>((view) => {
  if (rememberFor(view.id)) window.scrollTo(0, 0);
  return runParts(view, (prediction) => post<PageMessage>({ type: 'select', prediction }));
});
