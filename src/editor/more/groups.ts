/** The commands that the palette leaves to More Commands, so that it stays short. */

export interface Group {
  heading: string;
  /** Each command's name, and the context value that it needs, if any. Of several, one will do. */
  commands: Record<string, string | string[] | null>;
}

export const GROUPS: readonly Group[] = [
  {
    heading: 'The run on show',
    commands: {
      goToDivergence: 'hasDivergence',
      debugDivergence: 'hasDivergence',
      debugCheckpoint: 'hasWrongCheckpoint',
      debugRun: 'hasRun',
      askModel: 'hasRun',
      switchMarks: 'hasSeveralPredictions',
      pasteReply: 'hasRun',
      showTrace: 'hasRun',
      diffTrace: 'hasRun',
      makeLarger: 'hasRun',
      findWhereItBreaks: 'hasRun',
      present: 'hasRun',
      exportPresentation: ['hasRun', 'hasClassroom'],
      exportRun: 'hasRun',
      exportProfile: 'hasRun',
    },
  },
  {
    heading: 'The change under review',
    commands: {
      runReview: 'hasChange',
      showReview: 'hasReview',
      showAllChanges: 'hasBranchReport',
      applyReview: 'canApplyReview',
      saveReview: 'hasReview',
    },
  },
  {
    heading: 'The function at the cursor',
    commands: { copyPrompt: null, findCliff: null, shake: null, reviewAtSizes: null },
  },
  {
    heading: 'Review a new version',
    commands: {
      reviewChanges: null,
      reviewClipboard: null,
      reviewSelection: null,
      reviewFiles: null,
    },
  },
  {
    heading: 'Other',
    commands: {
      openExample: null,
      openBenchmark: null,
      setApiKey: null,
      showLog: null,
      clearHistory: null,
    },
  },
];
