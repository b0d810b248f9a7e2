import { rm } from 'node:fs/promises';
import { Failure, type FailureData } from '../../shared/contract/errors';
import type { Report } from '../../shared/contract/tools/report';
import { checkReply } from '../support/schemas';
import type { Program } from './corpus';

export type Outcome = Program & {
  ms: number;
  verdict?: Pick<Report, 'summary' | 'score' | 'issues'>;
  failure?: FailureData;
};

/** Takes a program through compile, render and verdict, as an assistant would. */
export async function hear(call, program: Program): Promise<Outcome> {
  const started = Date.now();
  const outcome = (fields) => ({ ...program, ms: Date.now() - started, ...fields });
  const ask = async (name, args) => {
    const reply = await call(name, args).catch((thrown) => Failure.from(thrown));
    if (reply instanceof Failure) return { failure: reply.toJSON() };
    checkReply(name, reply);
    return { reply };
  };

  const submitted = await ask('submit', { code: program.code });
  if (submitted.failure) return outcome(submitted);
  if (submitted.reply.errors) {
    const [{ message, hint }] = submitted.reply.diagnostics;
    return outcome({ failure: { code: 'compile_error', message, hint } });
  }
  const heard = await ask('listen', {});
  if (heard.failure) return outcome(heard);
  const { summary, score, issues, path } = heard.reply;
  // A thousand renders would take a gigabyte.
  if (path) await rm(path);
  return outcome({ verdict: { summary, score, issues } });
}
