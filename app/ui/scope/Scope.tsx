import { createMemo, createSignal, For, Show, type JSX } from 'solid-js';
import type { Live } from '../../live/live';
import { Button } from '../kit/Button';
import { FoldButton, type Fold } from '../kit/FoldButton';
import { preference } from '../kit/preference';
import { Tabs } from '../kit/Tabs';
import { Chooser } from './Chooser';
import { ScopeScreen } from './ScopeScreen';
import type { ScopeSettings } from './screen';
import { TriggerBar } from './TriggerBar';
import './scope.css';

type Display = ScopeSettings['display'];

/** What the preferences keep. */
interface Choices extends Omit<ScopeSettings, 'display'> {
  display: Display | 'all';
  channel: number | 'mix';
}

const displays = [
  { id: 'waveform', title: 'Waveform' },
  { id: 'spectrum', title: 'Spectrum' },
  { id: 'spectrogram', title: 'Spectrogram' },
  { id: 'all', title: 'All' },
] as const;

const defaults: Choices = {
  display: 'spectrum',
  channel: 0,
  spacing: 'log',
  spanMs: 20,
  trigger: { mode: 'auto', slope: 'rising', threshold: 0, holdoffMs: 0 },
};

const channelOptions = (outputs: number) => [
  ...Array.from({ length: outputs }, (_, index) => {
    const side = outputs === 2 ? ['Left', 'Right'][index] : undefined;
    return [index, side ?? `Output ${index + 1}`] as const;
  }),
  ['mix', 'Mix'] as const,
];

interface ScopeProps {
  live: Live;
  outputs: number;
  /** Without it, the scope is always shown. */
  fold?: Fold;
  /** They end its toolbar, and stay when it is folded. */
  children?: JSX.Element;
}

/** The waveform, spectrum and spectrogram of the live sound, one at a time or together. */
export function Scope(props: ScopeProps) {
  const [stored, store] = preference<Partial<Choices>>('scope', {});
  const choices = createMemo(() => ({ ...defaults, ...stored() }));
  const change = (fields: Partial<Choices>) => store({ ...stored(), ...fields });
  const [frozen, setFrozen] = createSignal(false);
  const channels = createMemo(() => channelOptions(props.outputs));
  const channel = () => channels().find(([id]) => id === choices().channel)?.[0] ?? 0;
  const isShown = () => props.fold?.[0]() ?? true;
  const shown = (): Display[] => {
    const { display } = choices();
    return display === 'all' ? ['waveform', 'spectrum', 'spectrogram'] : [display];
  };

  return (
    <section class="scope" classList={{ folded: !isShown() }} aria-label="Scope">
      <div class="scope-bar">
        <Show when={props.fold}>{(fold) => <FoldButton what="the scope" fold={fold()} />}</Show>
        <Show when={isShown()} fallback={<span>Scope</span>}>
          {/* The style sheet shows the tabs where they fit, and else the list. */}
          <Tabs
            label="Display"
            items={displays}
            value={choices().display}
            onChange={(display) => change({ display })}
          />
          <Chooser<Choices['display']>
            label="Display"
            options={displays.map(({ id, title }) => [id, title])}
            value={choices().display}
            onChange={(display) => change({ display })}
          />
        </Show>
        <span class="scope-settings">
          <Show when={isShown()}>
            <Show when={props.outputs > 1}>
              <Chooser<Choices['channel']>
                label="Channel"
                options={channels()}
                value={channel()}
                onChange={(channel) => change({ channel })}
              />
            </Show>
            <Show
              when={choices().display === 'waveform'}
              fallback={
                <Chooser<Choices['spacing']>
                  label="Frequency axis"
                  options={[
                    ['log', 'Log'],
                    ['linear', 'Linear'],
                  ]}
                  value={choices().spacing}
                  onChange={(spacing) => change({ spacing })}
                />
              }
            >
              <Chooser
                label="Time across the screen"
                options={[1, 2, 5, 10, 20, 50, 100, 200].map((ms) => [ms, `${ms} ms`] as const)}
                value={choices().spanMs}
                onChange={(spanMs) => change({ spanMs })}
              />
            </Show>
            <Button quiet aria-pressed={frozen()} onClick={() => setFrozen(!frozen())}>
              Freeze
            </Button>
          </Show>
          {props.children}
        </span>
      </div>
      <Show when={isShown()}>
        <Show when={choices().display === 'waveform'}>
          <TriggerBar trigger={choices().trigger} onChange={(trigger) => change({ trigger })} />
        </Show>
        <div class="scope-screens">
          <For each={shown()}>
            {(display) => (
              <ScopeScreen
                live={props.live}
                outputs={props.outputs}
                channel={channel()}
                settings={{ ...choices(), display }}
                frozen={frozen()}
              />
            )}
          </For>
        </div>
      </Show>
    </section>
  );
}
