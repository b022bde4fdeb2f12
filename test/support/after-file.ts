/**
 * What to do when the running file's tests end. A helper cannot use `afterAll`, because it is loaded
 * only once for all the files that a worker runs.
 */
export const afterFile: (() => unknown)[] = [];
