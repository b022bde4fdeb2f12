import type { SiteKind } from '../../passes';

/** What an event does, as bits: it is a step, it opens a frame, it closes one. */
export const STEP = 1;
export const OPENS = 2;
export const CLOSES = 4;

export const KINDS: Record<SiteKind, number> = {
  step: STEP,
  enter: OPENS,
  'enter-step': OPENS | STEP,
  resume: OPENS,
  leave: CLOSES,
  task: 0,
};
