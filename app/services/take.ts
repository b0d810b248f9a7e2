import type { Take } from '../../shared/contract/tools/take';
import * as engine from '../../shared/engine/measure/take';
import type { Call } from './call';
import type { Context } from './context';
import { soundSource } from './media';
import { loadPatch } from './patch';

export type { PreparedTake } from '../../shared/engine/measure/take';

type TakeCall = Pick<Call, 'files' | 'signal'>;

/** Resolves a take against a compiled patch, for a tool that looks at the patch before it plays. */
export const resolveTake = (
  app: Context,
  patch: engine.Patch,
  take: Take,
  call: TakeCall,
  defaults: engine.TakeDefaults,
) => engine.resolveTake(soundSource(app, call), patch, take, defaults);

/** Compiles the patch that a take names, and resolves the take against it. */
export async function prepareTake(
  app: Context,
  take: Take,
  call: TakeCall,
  defaults: engine.TakeDefaults,
): Promise<engine.PreparedTake> {
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  return resolveTake(app, patch, take, call, defaults);
}
