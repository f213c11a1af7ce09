import type { Reporter, TestCase, TestResult } from '@playwright/test/reporter';
import { reportSkips } from '../support/skips';

export default class SkipReporter implements Reporter {
  private readonly reasons: string[] = [];

  onTestEnd(test: TestCase, { status }: TestResult) {
    if (status !== 'skipped') return;
    this.reasons.push(test.annotations.find(({ type }) => type === 'skip')?.description ?? test.title);
  }

  async onEnd() {
    return reportSkips(this.reasons) ? { status: 'failed' as const } : undefined;
  }
}
