/** The editor knows the panel by this, also after a reload. */
export const CLASSROOM = 'foretrace.classroom';
