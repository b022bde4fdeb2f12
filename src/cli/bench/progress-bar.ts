import { progressText, type Progress, type Watching } from '../../core/progress';
import { bar } from '../../document/terminal-text';
import { cancelSignal } from '../exit';
import { withProgress } from '../progress';

const CELLS = 20;
const STEADY_AFTER_MS = 3000;

function timeLeft(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function withProgressBar<Result>(
  work: (watching: Required<Watching>) => Promise<Result>,
): Promise<Result> {
  let phase = { doing: '', began: 0, done: 0 };
  const textOf = (progress: Progress): string => {
    const { doing, done, total } = progress;
    const now = performance.now();
    if (doing !== phase.doing) phase = { doing, began: now, done };
    const steady = now - phase.began > STEADY_AFTER_MS && done > phase.done && done < total;
    const seconds = ((now - phase.began) / 1000 / (done - phase.done)) * (total - done);
    const drawn = process.stderr.isTTY ? `▕${bar(done / total, CELLS).padEnd(CELLS)}▏ ` : '';
    return `${drawn}${progressText(progress)}${steady ? ` · ${timeLeft(seconds)} left` : ''}`;
  };
  return withProgress((show) =>
    work({ signal: cancelSignal(), onProgress: (now) => show(textOf(now)) }),
  );
}
