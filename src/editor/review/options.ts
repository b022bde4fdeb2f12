import type * as vscode from 'vscode';
import * as z from 'zod';
import { MEASUREMENTS } from '../../core/vocabulary';
import type { ReviewOptions, ReviewSpec } from '../../review/spec';
import { confirmRepeat } from '../consent';
import { passLimits, setting } from '../settings';

export function reviewSettings(uri: vscode.Uri): {
  spec: Partial<ReviewSpec>;
  options: ReviewOptions;
} {
  return {
    spec: {
      ignoreFields: setting('review.ignoreFields', z.array(z.string()), uri),
      observe: setting('review.observe', z.array(z.string()), uri),
      tolerance: setting('review.tolerance', z.number().min(0).lt(1), uri),
      searchInputs: setting('review.searchInputs', z.int().min(0).max(1_000_000), uri),
      findTests: setting('review.findTests', z.boolean(), uri),
    },
    options: {
      only: setting('measure', z.array(z.enum(MEASUREMENTS)), uri),
      ...passLimits(uri),
      confirmRepeat: confirmRepeat('call'),
    },
  };
}
