import { auditionOf } from '../../../app/listen/audition';
import { judge } from '../../../app/listen/judge';
import { declaredVoices } from '../../../app/player/controls';
import { voicesFor } from '../../../app/player/notes';
import { planTake } from '../../../app/player/plan';
import { noMedia } from '../../../app/player/render';
import { compile } from '../../support/faust';
import { preamble } from './patches';

/** A patch as `listen` would play it. */
async function performanceOf(code, asked = {}) {
  const program = await compile(preamble + code);
  const take = auditionOf(program, asked);
  const voices = voicesFor(program, take, declaredVoices(program));
  const { plan } = planTake(program, take, { values: {}, voices, durationMs: take.durationMs });
  return { program, plan, media: noMedia };
}

export const hear = async (code, take = {}) => judge(await performanceOf(code, take)).report;

export const kindsOf = (report) => report.issues.map(({ kind }) => kind);
