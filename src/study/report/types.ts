import type { Block, Blocks, Doc } from '../../document/blocks';

/** One prediction in a study: indexes into `runsOf(study)` and into that run's predictions. */
export interface Choice {
  run: number;
  prediction: number;
}

export interface CliffPoint {
  size: number;
  asked: number;
  capped: boolean;
  /** How many steps were right before the first divergence. Null with no trace to judge. */
  reached: number | null;
  /** Whether all of the answer was right. Null if that could not be judged. */
  holds: boolean | null;
}

export interface StudyWidgets {
  /** `name` is that of the size, and `cap` is the most steps asked. */
  cliff: { curve: CliffPoint[]; name: string; cap: number };
  /** A button that shows one prediction. */
  choose: Choice & { text: string };
}

/** What differs between one kind of study and another. */
export interface StudyView {
  title: string;
  notes: string[];
  models: { label: string; finding: string; evidence: Blocks }[];
  /** For each of `runsOf(study)`. */
  runLabels: string[];
  /** The prediction that its page shows first. */
  opensAt?: Choice;
}

/** Its page also shows whichever of its runs the reader chooses. */
export interface StudyDoc extends Doc, Pick<StudyView, 'opensAt'> {
  runs: (Pick<Doc, 'id' | 'sources'> & { predictions: Block[][] })[];
}
