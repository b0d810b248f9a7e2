import { completeTake } from '../../../app/listen/audition';
import { renderAndReport } from '../../../app/listen/judge';
import { declaredVoices } from '../../../app/player/controls';
import { chooseVoices } from '../../../app/player/notes';
import { planTake } from '../../../app/player/plan';
import { noMedia } from '../../../app/player/render';
import { compile } from '../../support/faust';
import { preamble } from './patches';

/** A patch as `listen` would play it. */
async function performanceOf(code, asked = {}) {
  const program = await compile(preamble + code);
  const take = completeTake(program, asked);
  const voices = chooseVoices(program, take, declaredVoices(program));
  const { plan } = planTake(program, take, { values: {}, voices, durationMs: take.durationMs });
  return { program, plan, media: noMedia };
}

export const listenToCode = async (code, take = {}) => renderAndReport(await performanceOf(code, take)).report;

export const kindsOf = (report) => report.issues.map(({ kind }) => kind);
