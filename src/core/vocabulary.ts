/** Names that start-up needs. They stand apart from the schemas, because zod is slow to load. */

export const RUN_FORMAT = 1;

export const MEASUREMENTS = ['trace', 'time', 'memory', 'profile'] as const;
export type Measurement = (typeof MEASUREMENTS)[number];

/** Why a figure that the user left out was not measured. */
export const NOT_ASKED = 'not asked for';

/** A saved run holds the reason only as words, so this is the one place that reads them. */
export const isNotAsked = (reason: string | undefined): boolean => reason === NOT_ASKED;

/** The narrowest first. */
export const SCOPES = ['function', 'file', 'project'] as const;
export type Scope = (typeof SCOPES)[number];

/** How hard a model may be asked to think. Each model takes only some of these. */
export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
