import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/setup.js';
import { Failure } from '../../shared/contract/errors';
import { expect, test } from '../support/fixtures';
import { causeOf } from '../trust/causes';
import { corpus } from '../trust/corpus';
import { hear, type Outcome } from '../trust/hear';

const chosen = process.env.FAMULUS_SYMBOLS?.split(',');
const isChosen = ({ symbol }) => chosen?.includes(symbol) ?? true;

function headingsOf(outcome: Outcome): string[] {
  if (!outcome.verdict) return [`no verdict: ${causeOf(outcome) ?? 'UNKNOWN CAUSE'}`];
  const { issues } = outcome.verdict;
  return ['a verdict', ...issues.map(({ kind }) => `a verdict with ${kind}`)].concat(
    issues.length === 0 ? 'a verdict with no issue' : [],
  );
}

function printCounts(outcomes: Outcome[]): void {
  const headings = outcomes.flatMap(headingsOf).sort();
  for (const heading of new Set(headings)) {
    const count = headings.filter((other) => other === heading).length;
    console.log(`${String(count).padStart(6)}  ${heading}`);
  }
}

test("each of the standard library's tests gets a verdict, or a failure of known cause", async ({
  sandbox,
}, { config }) => {
  test.skip(!config.metadata.isThorough, 'The unit tests take a sample of it.');
  const { programs, blocks } = corpus();
  const record = join(root, 'corpus-verdicts.jsonl');
  writeFileSync(record, '');
  const { raw } = await sandbox.mcp(['--no-auto-render']);
  const call = async (name, args) => {
    const { content, isError } = await raw(name, args);
    const reply = JSON.parse(content[0].text);
    if (isError) throw Failure.fromData(reply);
    return reply;
  };
  const outcomes: Outcome[] = [];
  for (const program of programs.filter(isChosen)) {
    outcomes.push(await hear(call, program));
    appendFileSync(record, `${JSON.stringify(outcomes.at(-1))}\n`);
  }
  console.log(`${outcomes.length} programs from ${blocks} different blocks; see ${record}`);
  printCounts(outcomes);

  expect(outcomes.filter((outcome) => outcome.failure && !causeOf(outcome))).toEqual([]);
  expect(outcomes.filter(({ verdict }) => verdict && !/\w.*\.$/.test(verdict.summary))).toEqual([]);
  // The bridge would replace a tab that crashed, and so hide the crash.
  expect(sandbox.log.match(/is active/g)).toHaveLength(1);
});
