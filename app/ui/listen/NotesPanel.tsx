import { createSignal, For } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import { noteName } from '../../../shared/engine/analysis/notes';
import { Button } from '../kit/Button';
import { forPerson } from '../kit/for-person';
import { attempt } from '../kit/toasts';
import { useStudio } from '../studio';
import { Curve } from './Curve';
import { Outcome } from './latest-result';
import { createScan, ScanStatus } from './scan-status';
import { severityClass } from './words';

const ranges = {
  'Usual keys': {},
  'Bass, C1 to C4': { from: 24, to: 60 },
  'Treble, C4 to C8': { from: 60, to: 108 },
  'All 88 keys': { from: 21, to: 108 },
};
const strengths = {
  'One velocity': {},
  'Soft, medium and hard': { velocities: [0.25, 0.6, 1] },
};

/** A menu of the titles of some choices. */
function Choice<Value>(props: {
  name: string;
  of: Record<string, Value>;
  onChange: (value: Value) => void;
}) {
  return (
    <select
      aria-label={props.name}
      onChange={({ target }) => props.onChange(props.of[target.value]!)}
    >
      <For each={Object.keys(props.of)}>{(title) => <option>{title}</option>}</For>
    </select>
  );
}

/** An instrument's tuning, loudness and length over the keyboard. */
export function NotesPanel(props: { take: Take }) {
  const { run } = useStudio();
  const [range, setRange] = createSignal<object>({});
  const [strength, setStrength] = createSignal<object>({});
  const scan = createScan(
    () => ({ ...props.take, ...range(), ...strength() }),
    (args, call) => run('scan_notes_charts', args, call),
  );
  return (
    <>
      <div class="listen-row">
        <Choice name="Keys" of={ranges} onChange={setRange} />
        <Choice name="Velocities" of={strengths} onChange={setStrength} />
      </div>
      <ScanStatus of={scan} />
      <Outcome of={scan} waiting="Playing each key…">
        {(result) => (
          <>
            <p>{forPerson(result().reply.summary)}</p>
            <ul class="cards">
              <For each={result().reply.issues}>
                {({ message, hint, severity, note, velocity }) => (
                  <li>
                    <div>
                      <p class={`marked ${severityClass({ severity })}`}>{message}</p>
                      <p class="muted">{forPerson(hint)}</p>
                    </div>
                    <Button
                      onClick={() =>
                        void attempt(run('midi_note_pulse', { note, velocity, holdMs: 1000 }))
                      }
                    >
                      Play {noteName(note)}
                    </Button>
                  </li>
                )}
              </For>
            </ul>
            <For each={result().charts}>{(chart) => <Curve chart={chart} />}</For>
          </>
        )}
      </Outcome>
    </>
  );
}
