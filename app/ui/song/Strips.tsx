// The rows of the mixer.
import SlidersHorizontal from 'lucide-solid/icons/sliders-horizontal';
import { For, Show } from 'solid-js';
import {
  busOf,
  defaultMix,
  entryOf,
  expandEffect,
  type Effect,
} from '../../../shared/engine/song/song';
import type { Action } from '../kit/actions';
import { Button } from '../kit/Button';
import { forPerson } from '../kit/for-person';
import { Menu } from '../kit/Menu';
import { useStudio } from '../studio';
import { useSong, type EditArgs } from './editing';
import { Fader, faderRanges } from './Fader';
import { chooseEffect, openPatch, stemOf } from './instruments';

export type MixChange = EditArgs<'set_mix'>;

interface StripProps {
  /** Is told where a fader stands while it is held, and null afterwards. */
  onMove: (change: MixChange | null) => void;
}

const firstSendDb = -12;

function useMixing(onMove: StripProps['onMove'] = () => undefined) {
  const { edit } = useSong();
  const change = (what: string, args: MixChange) =>
    edit(`${what} of ${args.track}`, ['set_mix', args]);
  const fader = (
    what: string,
    track: string,
    argsFor: (value: number) => Omit<MixChange, 'track'>,
  ) => ({
    label: `${what} of ${track}`,
    onMove: (value: number | null) => onMove(value === null ? null : { track, ...argsFor(value) }),
    onChange: (value: number) => change(what.toLowerCase(), { track, ...argsFor(value) }),
  });

  return { change, fader };
}

function Effects(props: { strip: string; effects: Effect[]; more?: Action[] }) {
  const [studio, editing, { change }] = [useStudio(), useSong(), useMixing()];
  const actions = (): Action[] => {
    const names = props.effects.map((effect) => expandEffect(effect).patch);
    const track = props.strip;
    const set = (effects: string[]) => change('effects', { track, effects });
    return [
      ...names.flatMap((name, at) => [
        { title: `Open ${name}`, run: () => openPatch(studio, editing.filename, name) },
        { title: `Remove ${name}`, run: () => set(names.toSpliced(at, 1)) },
      ]),
      {
        title: 'Add an effect…',
        run: () => chooseEffect(`Effect on ${track}`, (name) => set([...names, name])),
      },
      ...(props.more ?? []),
    ];
  };
  return (
    <Menu
      quiet
      class={props.effects.length > 0 ? 'song-has-effects' : ''}
      icon={SlidersHorizontal}
      label={`Effects of ${props.strip}`}
      items={actions()}
    />
  );
}

/** A track's or a bus's row. */
export function Strip(
  props: StripProps & { name: string; buses: string[]; error: string | undefined },
) {
  const [studio, editing] = [useStudio(), useSong()];
  const { song } = editing;
  const { change, fader } = useMixing((moved) => props.onMove(moved));
  const track = () => entryOf(song().tracks, props.name);
  const strip = () => track() ?? busOf(song(), props.name);
  const mix = () => ({ ...defaultMix, ...strip().mix });
  const send = (bus: string, db: number | null) => ({ sends: { [bus]: db } });
  const addSend = (from: string) =>
    chooseEffect(`Send ${from} to`, (bus) =>
      change('send', { track: from, ...send(bus, firstSendDb) }),
    );
  const more = (): Action[] =>
    track()
      ? [
          {
            title: 'Send to a shared effect…',
            run: () => addSend(props.name),
          },
        ]
      : [
          {
            title: `Open ${props.name}`,
            run: () => openPatch(studio, editing.filename, props.name),
          },
        ];
  const toggle = (field: 'mute' | 'solo', word: string) => (
    <Button
      class={`icon song-${field}`}
      aria-label={`${word} ${props.name}`}
      title={word}
      aria-pressed={mix()[field]}
      onClick={() => change(field, { track: props.name, [field]: !mix()[field] })}
    >
      {word[0]}
    </Button>
  );
  return (
    <div
      class="song-strip"
      role="group"
      aria-label={props.name}
      classList={{ bus: !track() }}
      style={editing.colourOf(props.name)}
    >
      <div class="song-strip-head">
        <span class="clipped">{track() ? props.name : stemOf(props.name)}</span>
        {toggle('mute', 'Mute')}
        <Show when={track()}>{toggle('solo', 'Solo')}</Show>
        <Effects strip={props.name} effects={strip().effects} more={more()} />
      </div>
      <Fader
        kind="level"
        value={mix().level}
        meter={props.name}
        {...fader('Level', props.name, (level) => ({ level }))}
      />
      <div class="song-strip-more">
        <Fader
          kind="pan"
          caption="Pan"
          value={mix().pan}
          {...fader('Pan', props.name, (pan) => ({ pan }))}
        />
        <Show when={track()}>
          <Fader
            kind="duck"
            caption="Duck"
            value={mix().duck}
            {...fader('Ducking', props.name, (duck) => ({ duck }))}
          />
          <For each={props.buses}>
            {(bus) => (
              <Fader
                kind="send"
                caption={stemOf(bus)}
                value={entryOf(mix().sends, bus) ?? faderRanges.send.min}
                {...fader(`Send to ${stemOf(bus)}`, props.name, (db) =>
                  send(bus, db > faderRanges.send.min ? db : null),
                )}
              />
            )}
          </For>
        </Show>
      </div>
      <Show when={props.error}>
        <p class="problem">{forPerson(props.error)}</p>
      </Show>
    </div>
  );
}

export function MasterStrip(props: StripProps) {
  const { song } = useSong();
  const { change, fader } = useMixing((moved) => props.onMove(moved));
  const master = () => song().master;
  return (
    <div class="song-strip bus" role="group" aria-label="master">
      <div class="song-strip-head">
        <b class="clipped">Master</b>
        <Effects strip="master" effects={master().effects} />
      </div>
      <Show
        when={master().loudness}
        fallback={
          <Fader
            kind="level"
            value={master().level}
            meter="master"
            {...fader('Level', 'master', (level) => ({ level }))}
          />
        }
      >
        {(lufs) => (
          <Fader
            kind="loudness"
            value={lufs()}
            meter="master"
            {...fader('Loudness', 'master', (loudness) => ({ loudness }))}
          />
        )}
      </Show>
      <label class="song-strip-more" title="Levels the song, and holds its peaks under −1 dBTP">
        <input
          type="checkbox"
          checked={master().loudness !== undefined}
          onChange={({ target }) =>
            change('loudness', {
              track: 'master',
              loudness: target.checked ? faderRanges.loudness.init : null,
            })
          }
        />
        Set the loudness
      </label>
    </div>
  );
}
