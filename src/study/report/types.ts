import type { ReportView } from '../../check/report/view/types';
import type { Tone } from '../../document/words';

/** One prediction in a study: indexes into `runsOf(study)` and into that run's predictions. */
export interface Choice {
  run: number;
  prediction: number;
}

export interface Cell {
  text: string;
  tone?: Tone;
  code?: boolean;
  /** On the page, the cell is a button that shows this prediction. */
  opens?: Choice;
}

export interface StudyTable {
  caption: string;
  header: string[];
  /** The columns that hold numbers. */
  right: number[];
  rows: Cell[][];
}

export interface CliffPoint {
  size: number;
  asked: number;
  capped: boolean;
  /** How many steps were right before the first divergence. Null with no trace to judge. */
  reached: number | null;
  result: boolean | null;
}

export interface ModelSection {
  label: string;
  finding: string;
  curve: CliffPoint[] | null;
  tables: StudyTable[];
}

export interface StudyView {
  title: string;
  call: string;
  /** The size's name, and the cap on the steps asked. */
  axis: { name: string; cap: number } | null;
  notes: string[];
  models: ModelSection[];
  /** For each of `runsOf(study)`. */
  runLabels: string[];
}

export interface StudyPageView extends StudyView {
  reports: ReportView[];
}
