import { abbreviate } from '../../core/format';
import { htmlShell } from '../../document/html';
import type { Benchmark } from './benchmark';

export const benchHtml = (view: Benchmark): string =>
  htmlShell({ page: 'bench', title: `${abbreviate(view.summary.suite, 80)} · Foretrace`, view });
