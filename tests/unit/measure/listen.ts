import { completeTake } from '../../../shared/engine/measure/default-take';
import { renderAndReport } from '../../../shared/engine/measure/verdict';
import { declaredVoices } from '../../../shared/engine/player/controls';
import { chooseVoices } from '../../../shared/engine/player/notes';
import { planTake } from '../../../shared/engine/player/plan';
import { noMedia } from '../../../shared/engine/player/render';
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

export const listenToCode = async (code, take = {}) =>
  renderAndReport(await performanceOf(code, take)).report;

export const kindsOf = (report) => report.issues.map(({ kind }) => kind);
