import Download from 'lucide-solid/icons/download';
import { createEffect, on, Show } from 'solid-js';
import type { Recorded } from '../../live/live';
import { offerActions, perform } from '../kit/actions';
import { Button, IconButton } from '../kit/Button';
import { download } from '../kit/download';
import { useStudio, watch } from '../studio';

const clockText = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;

/** Stopping here saves the WAV. One that ended some other way waits behind a button. */
export function Recorder(props: { filename: string }) {
  const { live, run } = useStudio();
  const [seconds, recorded] = [watch(live.recording), watch(live.recorded)];
  const isOn = () => seconds() !== null;
  let savesNext = false;

  async function save({ wav }: Recorded) {
    const name = `${props.filename.replace(/\.dsp$/i, '')}-recording.wav`;
    download(name, new Uint8Array(await wav.arrayBuffer()), 'audio/wav');
  }
  createEffect(
    on(recorded, (finished) => {
      if (finished && savesNext) perform({ run: () => save(finished) });
      savesNext = false;
    }),
  );

  const action = () => ({
    title: isOn() ? 'Stop recording and save the WAV' : 'Record to WAV',
    run() {
      savesNext = isOn();
      return run('record', { state: isOn() ? 'off' : 'on' });
    },
  });
  offerActions(() => [action()]);

  return (
    <>
      <Show when={!isOn() && recorded()}>
        {(last) => (
          <IconButton
            quiet
            icon={Download}
            label={`Save the last recording (${(last().durationMs / 1000).toFixed(1)} s)`}
            onClick={() => perform({ run: () => save(last()) })}
          />
        )}
      </Show>
      <Button
        quiet
        class="run-record"
        title={action().title}
        aria-pressed={isOn()}
        onClick={() => perform(action())}
      >
        <span class="run-record-word">Record</span> {isOn() && clockText(seconds() ?? 0)}
      </Button>
    </>
  );
}
