import { splitLines } from '../../../core/format';
import type { Run } from '../../../core/run';
import { lineOf, placeOfStep, sourceOf, type Step } from '../../../core/step';
import { type Spot } from '../../../document/listing';

/** Finds the lines that a run's steps name. Each file is split once, when first needed. */
export class SourceLines {
  private readonly split = new Map<string, string[]>();

  constructor(private readonly run: Run) {}

  of(file: string): string[] {
    let lines = this.split.get(file);
    if (lines === undefined) {
      const text = this.run.sources.find((source) => source.file === file)?.text;
      lines = text === undefined ? [] : splitLines(text);
      this.split.set(file, lines);
    }
    return lines;
  }

  /** Null for a step outside every source. */
  spotOf(step: Step): Spot | null {
    const place = placeOfStep(step, this.run.sources);
    const file = place === null ? undefined : this.run.sources[sourceOf(place)]?.file;
    if (place === null || file === undefined) return null;
    return lineOf(place) <= this.of(file).length ? { file, line: lineOf(place) } : null;
  }

  isAt(step: Step, { file, line }: Spot): boolean {
    const spot = this.spotOf(step);
    return spot?.file === file && spot.line === line;
  }

  textAt(spot: Spot | null): string | null {
    return spot && (this.of(spot.file)[spot.line - 1]?.trim() ?? null);
  }
}
