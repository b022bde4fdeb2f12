/** Names that start-up needs. They stand apart from the schemas, because zod is slow to load. */

export const RUN_FORMAT = 1;

export const MEASUREMENTS = ['trace', 'time', 'memory', 'profile'] as const;
export type Measurement = (typeof MEASUREMENTS)[number];

/** Why a figure that the user left out was not measured. */
export const NOT_ASKED = 'not asked for';

/** What a prediction is judged on. */
export const FIGURES = [
  'trace',
  'outcome',
  'memory',
  'time',
  'hotLines',
  'hotFunctions',
  'allocLines',
  'allocFunctions',
] as const;
export type Figure = (typeof FIGURES)[number];

/** The narrowest first. */
export const SCOPES = ['function', 'file', 'project'] as const;
export type Scope = (typeof SCOPES)[number];
