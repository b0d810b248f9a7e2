import { activeSession } from '../../workspace/sessions';
import { useStudio, watch } from '../studio';

export function Shell() {
  const state = watch(useStudio().store);
  return (
    <main>
      <h1>{activeSession(state().workspace)?.filename ?? 'Famulus'}</h1>
    </main>
  );
}
