import type { Take } from '../../shared/contract/tools/take';
import { type Keyboard, scanNotes } from '../../shared/engine/measure/scan-notes';
import type { Call } from './call';
import type { Context } from './context';
import { prepareListen } from './listening';
import { loadPatch } from './patch';
import { startTimeBudget } from './time-budget';

/** Plays an instrument over its keys. Beside the reply it gives the charts. */
export async function scanPatchNotes(
  app: Context,
  { from, to, step, velocities, toleranceCents, ...take }: Take & Keyboard,
  call: Pick<Call, 'files' | 'signal' | 'reportProgress'>,
) {
  const budget = { ...startTimeBudget(call), onProgress: call.reportProgress };
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  const prepared = await prepareListen(app, patch, take, call);
  return scanNotes(app.render, prepared, { from, to, step, velocities, toleranceCents }, budget);
}
