import type { Reporter, TestModule } from 'vitest/node';

/** Names each test that passed only on another try, with what went wrong before. */
export default class RetryReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const passed = modules.flatMap(({ children }) => [...children.allTests('passed')]);
    const retried = passed.filter((test) => test.diagnostic()?.retryCount);
    console.log(`Tests that passed only when retried: ${retried.length}`);
    for (const test of retried) {
      console.log(`  ${test.module.relativeModuleId} > ${test.fullName}`);
      for (const { message } of test.result().errors ?? []) console.log(`    ${message}`);
    }
  }
}
