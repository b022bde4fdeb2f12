import type { Widgets } from '../../../document/page/blocks';
import type { RunWidgets } from '../document';
import { amounts } from './amounts';
import { flameGraph } from './flame';
import { hotSpots } from './hot-spots';
import { memory } from './memory';
import { advice, divergenceCard, lead, tiles } from './overview';
import { traces } from './traces';
import { WHOLE_CALL_WIDGETS } from './whole-call';
import './report.css';

/** For every page that shows a run. */
export const RUN_WIDGETS: Widgets<RunWidgets> = {
  ...WHOLE_CALL_WIDGETS,
  lead,
  tiles,
  advice,
  divergence: divergenceCard,
  traces,
  amounts,
  memory,
  rankings: hotSpots,
  flame: flameGraph,
};
