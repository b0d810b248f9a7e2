import { expect, test } from 'vitest';
import { slowSymbols } from '../../../shared/engine/compiler/library/caveats';
import { openApp } from '../../support/app';
import { causeOf } from '../../trust/causes';
import { corpus } from '../../trust/corpus';
import { hear } from '../../trust/hear';

test("a sample of the standard library's tests gets verdicts, or failures of known cause", async () => {
  const { programs, blocks, blocksLeftOut } = corpus();
  expect(blocksLeftOut).toEqual([]);
  expect(blocks).toBeGreaterThan(1000);

  const { call } = await openApp();
  for (const program of programs.filter(({ symbol }) => !slowSymbols.has(symbol)).slice(0, 12)) {
    const outcome = await hear(call, program);
    if (outcome.failure) expect(causeOf(outcome), outcome.failure.message).toBeDefined();
    else expect(outcome.verdict.summary).toMatch(/\w.*\.$/);
  }
});
