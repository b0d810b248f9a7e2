import { cpus } from 'node:os';
import type { Reporter, TestCase, TestError, TestResult } from '@playwright/test/reporter';
import type { Row } from './row';

const figure = (value: number) => String(Number(value.toPrecision(3)));

function cells({ name, ours, baseline, against, goal, unit }: Row): string[] {
  const ratio = ours / baseline;
  const verdict = goal === undefined ? '' : `≤ ${goal}×${ratio <= goal ? '' : ', MISSED'}`;
  const times = [`${figure(ours)} ${unit}`, `${figure(baseline)} ${unit} (${against})`];
  return [name, ...times, `${figure(ratio)}×`, verdict];
}

/** Prints the rows as they come, as a Markdown table. */
export default class TableReporter implements Reporter {
  onBegin() {
    console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
    console.log('| row | Famulus | baseline | ratio | goal |\n| --- | --- | --- | --- | --- |');
  }

  onTestEnd(test: TestCase, { annotations, errors }: TestResult) {
    for (const { type, description } of annotations) {
      if (type === 'row') console.log(`| ${cells(JSON.parse(description!)).join(' | ')} |`);
    }
    for (const error of errors) console.error(`${test.title} failed: ${error.stack}`);
  }

  onStdOut(text: string | Buffer) {
    process.stdout.write(text);
  }

  onError(error: TestError) {
    console.error(error.stack ?? error.message);
  }
}
