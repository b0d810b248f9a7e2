import { createResource, createSignal, For, onCleanup } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import { limits } from '../../../shared/contract/limits';
import { Button } from '../kit/Button';
import { Dialog, openDialog } from '../kit/Dialog';
import { Problem } from '../kit/Problem';
import { download } from '../kit/download';
import { preference } from '../kit/preference';
import { useStudio } from '../studio';
import { DraftNotice, findDrafts } from './drafts';
import { patchStem, warn } from './exports';

const rates = [44_100, 48_000, 88_200, 96_000];

function WavExport(props: { onClose: () => void }) {
  const studio = useStudio();
  const [seconds, setSeconds] = createSignal(0);
  const [rate, setRate] = preference('wavRate', 48_000);
  const [isFloat, setFloat] = preference('wavFloat', false);
  const [failure, setFailure] = createSignal<Failure>();
  const [busy, setBusy] = createSignal(false);
  const [drafts, { refetch }] = createResource(() => findDrafts(studio).catch(() => []), {
    initialValue: [],
  });
  const closing = new AbortController();
  onCleanup(() => closing.abort());

  const submit = async () => {
    const durationMs = seconds() > 0 ? Math.round(seconds() * 1000) : undefined;
    const format = isFloat() ? 'float32' : 'int24';
    setBusy(true);
    try {
      const [name, take] = [`${patchStem(studio)}.wav`, { durationMs, sampleRate: rate() }];
      const { signal } = closing;
      const { wav, warnings } = await studio.run('export_wav', { ...take, format }, { signal });
      download(name, wav, 'audio/wav');
      warn(warnings);
      props.onClose();
    } catch (thrown) {
      setFailure(Failure.from(thrown));
      setBusy(false);
    }
  };

  return (
    <Dialog title="Export audio" class="sharing" onClose={props.onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy()) void submit();
        }}
      >
        <p class="muted">
          The patch plays with its present values: an instrument gets test notes, an effect the
          looped sound or a test phrase. To keep your own playing, use Record in the Run view.
        </p>
        <div class="field-row">
          <label>
            Seconds
            <input
              type="number"
              min="0.1"
              max={limits.renderMs / 1000}
              step="any"
              placeholder="Auto"
              autofocus
              onInput={(event) => setSeconds(event.currentTarget.valueAsNumber)}
            />
          </label>
          <label>
            Sample rate
            <select onChange={(event) => setRate(Number(event.currentTarget.value))}>
              <For each={rates}>
                {(hz) => (
                  <option value={hz} selected={hz === rate()}>
                    {hz / 1000} kHz
                  </option>
                )}
              </For>
            </select>
          </label>
          <label>
            Format
            <select onChange={(event) => setFloat(event.currentTarget.selectedIndex === 1)}>
              <option>24-bit</option>
              <option selected={isFloat()}>32-bit float</option>
            </select>
          </label>
        </div>
        <DraftNotice drafts={drafts.latest} what="audio" onCommit={refetch} />
        <Problem failure={failure()} />
        <div class="dialog-buttons">
          <Button onClick={() => props.onClose()}>Cancel</Button>
          <Button primary type="submit">
            {busy() ? 'Rendering…' : 'Export WAV'}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export const showWavExport = (): Promise<void> =>
  openDialog((close) => <WavExport onClose={close} />);
