import { createMemo, Show } from 'solid-js';
import type { LiveInput } from '../../../shared/contract/tools/transport';
import type { Control } from '../../../shared/engine/player/controls';
import type { Action } from '../kit/actions';
import { Menu } from '../kit/Menu';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';
import type { ControlSurface } from './panel/surface';
import { NumberEntry } from './panel/ValueField';

const titles = {
  silence: 'Silence',
  phrase: 'Test phrase',
  impulse: 'Impulse',
  sine: 'Sine',
  noise: 'Noise',
  sweep: 'Sweep',
  microphone: 'Microphone',
} as const;

type Setting = 'hz' | 'levelDb';

const pitch: Control = {
  path: 'hz',
  part: 'process',
  kind: 'nentry',
  label: 'Input frequency',
  init: 440,
  min: 1,
  max: 20_000,
  step: 1,
  unit: 'Hz',
  scale: 'linear',
  style: { type: 'default' },
  tooltip: '',
  hidden: false,
  midi: [],
  sensor: false,
  role: null,
  offset: 0,
};
const signalLevel: Control = {
  ...pitch,
  path: 'levelDb',
  label: 'Input level',
  init: -12,
  min: -96,
  max: 0,
  unit: 'dB',
};

function titleOf({ type, name, path }: LiveInput): string {
  if (type === 'sound' || type === 'file') return name ?? path?.split(/[/\\]/).at(-1) ?? 'Sound';
  return titles[type];
}

interface InputMenuProps {
  input: LiveInput;
  /** The names of the sounds that can be looped. */
  sounds: string[];
  choose: (input: LiveInput) => Promise<unknown>;
  /** Offered at the end of the menu. */
  more?: Action[];
}

/** What a patch's inputs are fed. The microphone is asked for only when it is chosen. */
export function InputMenu(props: InputMenuProps) {
  const input = createMemo(() => props.input);
  const choice = (option: LiveInput): Action => ({
    title: titleOf(option),
    checked: option.type === input().type && option.name === input().name,
    run: () => props.choose(option),
  });
  const items = () => [
    ...(Object.keys(titles) as (keyof typeof titles)[]).map((type) => choice({ type })),
    ...props.sounds.toSorted().map((name) => choice({ type: 'sound', name })),
    ...(props.more ?? []),
  ];
  const surface: ControlSurface = {
    value: ({ path, init }) => input()[path as Setting] ?? init,
    move: (values) => void attempt(props.choose({ ...input(), ...values })),
    endGesture: () => undefined,
    press: () => undefined,
  };

  return (
    <div class="run-input">
      <Menu label="Input" items={items()}>
        <span class="clipped">Input: {titleOf(input())}</span>
      </Menu>
      <Show when={input().type === 'sine'}>
        <NumberEntry control={pitch} surface={surface} />
      </Show>
      <Show when={['sine', 'noise', 'sweep', 'phrase'].includes(input().type)}>
        <NumberEntry control={signalLevel} surface={surface} />
      </Show>
      <Show when={input().type === 'microphone'}>
        <span class="muted">Use headphones, or it may feed back.</span>
      </Show>
    </div>
  );
}

/** The input menu, bound to the studio's tab. */
export function InputChooser() {
  const { run, store } = useStudio();
  const state = watch(store);
  return (
    <InputMenu
      input={state().tab.input}
      sounds={[...state().workspace.sounds.keys()]}
      choose={(input) => run('set_input', { input })}
    />
  );
}
