import Play from 'lucide-solid/icons/play';
import Square from 'lucide-solid/icons/square';
import { createMemo, Index, on, Show } from 'solid-js';
import { limits } from '../../../shared/contract/limits';
import { offerActions, perform, type Action } from '../kit/actions';
import { askName } from '../kit/askName';
import { Button } from '../kit/Button';
import { Menu } from '../kit/Menu';
import { useStudio, watch } from '../studio';
import { formatTooltip } from './ActionButton';
import { useView } from './shown-view';

const floorDb = -60;
/** How far a bar may fall from one reading to the next, so that a short peak can be seen. */
const fallDb = 0.8;
const usualVoices = [0, 1, 2, 4, 8, 16, 32, limits.voices];

const sayVoices = (voices: number) =>
  voices === 0 ? 'Mono' : `${voices} ${voices === 1 ? 'voice' : 'voices'}`;

/** Audio is also on while a song plays. */
function useAudio() {
  const { live } = useStudio();
  const [audio, song] = [watch(live.audio), watch(live.songTransport)];
  return () => (song().playing ? 'on' : audio());
}

function Meter() {
  const { live } = useStudio();
  const [levels, audio, clock] = [watch(live.levels), useAudio(), watch(live.clock)];
  // In silence the levels no longer change, so it is the clock that lets the bars fall.
  const peaksDb = createMemo(
    on([audio, clock], ([status], _, before?: number[]) =>
      levels().map((peak, side) =>
        status === 'on'
          ? Math.max(20 * Math.log10(peak || 0), (before?.[side] ?? floorDb) - fallDb, floorDb)
          : floorDb,
      ),
    ),
  );
  const loudest = createMemo(() => Math.round(Math.max(...peaksDb())));
  return (
    <div
      class="output-meter"
      role="meter"
      aria-label="Output level"
      aria-valuemin={floorDb}
      aria-valuemax={0}
      aria-valuenow={Math.min(0, loudest())}
      aria-valuetext={`${loudest()} dB`}
      title="The peak level before the limiter. Red is past full scale."
    >
      <Index each={peaksDb()}>
        {(db) => (
          <div>
            <div classList={{ over: db() > 0 }} style={{ scale: `${1 - db() / floorDb} 1` }} />
          </div>
        )}
      </Index>
    </div>
  );
}

function Voices() {
  const { live, run } = useStudio();
  const patch = watch(live.patch);
  const count = () => patch()?.voices ?? 0;
  const choose = (voices: number) => run('set_polyphony', { voices });
  const choices = (): Action[] => [
    ...[...new Set([...usualVoices, count()])]
      .sort((a, b) => a - b)
      .map((voices) => ({
        title: sayVoices(voices),
        checked: voices === count(),
        run: () => choose(voices),
      })),
    {
      title: 'Other…',
      run: () =>
        askName({
          title: `Voices, from 1 to ${limits.voices}`,
          label: 'Voices',
          value: String(count() || 1),
          verb: 'Set',
          submit: (text) => choose(Number(text)),
        }),
    },
  ];
  const isDouble = () => patch()?.program.precision === 'double';
  const precision = (): Action => ({
    title: 'Double precision',
    checked: isDouble(),
    run: () => run('set_precision', { precision: isDouble() ? 'single' : 'double' }),
  });
  offerActions(() =>
    [
      ...choices().map((action) => ({ ...action, title: `Voices: ${action.title}` })),
      precision(),
    ].map((action) => ({ ...action, disabled: !patch() })),
  );
  return (
    <Menu
      label="Voices"
      aria-label={`Voices: ${sayVoices(count())}`}
      items={[...choices(), precision()]}
      disabled={!patch()}
    >
      {sayVoices(count())}
      <Show when={isDouble()}>
        <span class="muted">64-bit</span>
      </Show>
    </Menu>
  );
}

/** Play and Stop, the output meter and the number of voices. */
export function Transport(props: { play: Action }) {
  const audio = useAudio();
  const view = useView();
  return (
    <div class="header-group transport">
      <Button
        primary
        class={`play ${audio()}`}
        title={formatTooltip(props.play)}
        onClick={() => perform(props.play)}
      >
        <Show when={audio() === 'on'} fallback={<Play />}>
          <Square />
        </Show>
        {props.play.title}
      </Button>
      <Show when={audio() === 'locked'}>
        <p class="play-callout" role="alert">
          Sound was asked for, and the browser wants a click first. Click Play.
        </p>
      </Show>
      <Meter />
      <Show when={view.shown() !== 'song'}>
        <Voices />
      </Show>
    </div>
  );
}
