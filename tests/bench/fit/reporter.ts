import type { Reporter } from '@playwright/test/reporter';
import TableReporter from '../reporter';

/** These benchmarks print tables of their own. */
export default class OwnTables extends TableReporter implements Reporter {
  override onBegin() {}
}
