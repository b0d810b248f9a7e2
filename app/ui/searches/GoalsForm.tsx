import { For } from 'solid-js';
import type { Goals } from '../../../shared/contract/tools/search';

type Figure = Exclude<keyof Goals, 'harmonicsDb'>;

const fields: { goal: Figure; title: string; unit: string; min: number; max: number }[] = [
  { goal: 'f0Hz', title: 'Pitch', unit: 'Hz', min: 25, max: 8000 },
  { goal: 'centroidHz', title: 'Centroid', unit: 'Hz', min: 1, max: 24_000 },
  { goal: 'loudnessLufs', title: 'Loudness', unit: 'LUFS', min: -70, max: 6 },
  { goal: 'attackMs', title: 'Attack', unit: 'ms', min: 0, max: 10_000 },
  { goal: 'releaseMs', title: 'Release', unit: 'ms', min: 0, max: 20_000 },
  { goal: 'rt60S', title: 'Reverb time', unit: 's', min: 0.1, max: 30 },
  { goal: 'width', title: 'Width', unit: '0 mono, 0.5 wide', min: 0, max: 1 },
];

const numberPattern = String.raw`-?(\d+\.?\d*|\.\d+)`;

/** The goals that a form holds. An empty field sets none. */
function readGoals(form: HTMLFormElement): Goals {
  const filled = [...form.querySelectorAll('input')].filter(({ value }) => value.trim() !== '');
  return Object.fromEntries(
    filled.map(({ name, value }) => [
      name,
      name === 'harmonicsDb'
        ? value.match(new RegExp(numberPattern, 'g'))?.map(Number)
        : Number(value),
    ]),
  );
}

interface GoalsFormProps {
  /** Lets a button outside the form submit it. */
  id: string;
  /** What the fields start with. */
  goals: Goals;
  isEffect: boolean;
  disabled: boolean;
  onSubmit: (goals: Goals) => void;
}

/** A field for each figure that Evolve can aim at. */
export function GoalsForm(props: GoalsFormProps) {
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    props.onSubmit(readGoals(event.currentTarget));
  };
  return (
    <form id={props.id} class="goals" aria-label="Goals" onSubmit={submit}>
      <fieldset disabled={props.disabled}>
        <For each={fields.filter(({ goal }) => goal !== 'rt60S' || props.isEffect)}>
          {({ goal, title, unit, min, max }) => (
            <label>
              <span>
                {title} <span class="muted">{unit}</span>
              </span>
              <input
                type="number"
                name={goal}
                min={min}
                max={max}
                step="any"
                placeholder="Any"
                value={props.goals[goal] ?? ''}
              />
            </label>
          )}
        </For>
        <label>
          <span>
            Harmonics <span class="muted">dB</span>
          </span>
          <input
            name="harmonicsDb"
            placeholder="0 -6 -12"
            title="From 2 to 32 levels in decibels, starting with the fundamental's"
            pattern={String.raw`\s*${numberPattern}([\s,]+${numberPattern}){1,31}\s*`}
            value={props.goals.harmonicsDb?.join(' ') ?? ''}
          />
        </label>
      </fieldset>
    </form>
  );
}
