/** One version of a runtime or a test runner, and the way to check Foretrace against it. */
export interface ConformanceTarget {
  family: string;
  version: string;
  /** The oldest or the newest of its family, which CI runs. */
  edge: boolean;
  /** Installs what it needs into the tools cache, runs every case twice, and gives what was wrong. */
  run(): Promise<{ exactVersion: string; cases: number; failures: string[] }>;
}
