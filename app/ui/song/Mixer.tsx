import SlidersHorizontal from 'lucide-solid/icons/sliders-horizontal';
import { createEffect, createMemo, createSignal, For, onCleanup, Show } from 'solid-js';
import { baseName, splitExtension } from '../../../shared/contract/filenames';
import type { SongReport } from '../../../shared/contract/tools/songs';
import {
  busOf,
  defaultMix,
  entryOf,
  expandEffect,
  listBuses,
} from '../../../shared/engine/song/song';
import type { Effect, Song } from '../../../shared/engine/song/song';
import type { Action } from '../kit/actions';
import { Button } from '../kit/Button';
import { FoldButton } from '../kit/FoldButton';
import { forPerson } from '../kit/for-person';
import { Menu } from '../kit/Menu';
import { createFold } from '../shell/layout';
import { useStudio } from '../studio';
import { useSong, type EditArgs } from './editing';
import { Fader, faderRanges } from './Fader';
import { chooseEffect, openPatch } from './instruments';
import './mixer.css';

type MixChange = EditArgs<'set_mix'>;

const stemOf = (patch: string) => splitExtension(baseName(patch))[0];
const firstSendDb = -12;

/** The song with a fader somewhere else. A drag asks for this too often for a real edit, which checks all. */
function withFader(song: Song, { track: name, level, pan, sends }: MixChange): Song {
  const moved = <Mix extends object>(mix: Mix): Mix => ({
    ...{ ...mix, ...(level !== undefined && { level }), ...(pan !== undefined && { pan }) },
  });
  const [track, bus] = [entryOf(song.tracks, name), busOf(song, name)];
  if (name === 'master') return { ...song, master: moved(song.master) };
  if (!track) return { ...song, buses: { ...song.buses, [name]: { ...bus, mix: moved(bus.mix) } } };
  const sent = Object.entries(sends ?? {}).map(([to, db]) => [to, db ?? -120] as const);
  const mix = { ...moved(track.mix), sends: { ...track.mix.sends, ...Object.fromEntries(sent) } };
  return { ...song, tracks: { ...song.tracks, [name]: { ...track, mix } } };
}

/** A row for each track and bus, and one for the master. Faders, mute and solo are heard at once. */
export function Mixer(props: { report: SongReport | undefined }) {
  const [studio, editing] = [useStudio(), useSong()];
  const { song, trackNames, edit } = editing;
  const fold = createFold('songMixer', { whenNarrow: true });
  const buses = createMemo(() => listBuses(song()));
  const [moving, setMoving] = createSignal<MixChange | null>(null);

  const unsaved = createMemo(() => {
    const change = moving();
    return change ? withFader(song(), change) : editing.isSaving() ? song() : null;
  });
  const hear = (mix: Song | null) =>
    void studio.run('hear_song_mix', { mix }).catch(() => undefined);
  createEffect(() => hear(unsaved()));
  onCleanup(() => hear(null));

  const change = (what: string, args: MixChange) =>
    edit(`${what} of ${args.track}`.slice(0, 200), ['set_mix', args]);
  const fader = (
    what: string,
    track: string,
    argsFor: (value: number) => Omit<MixChange, 'track'>,
  ) => ({
    label: `${what} of ${track}`,
    onMove: (value: number | null) =>
      setMoving(value === null ? null : { track, ...argsFor(value) }),
    onChange: (value: number) => change(what.toLowerCase(), { track, ...argsFor(value) }),
  });

  function Effects(own: { strip: string; effects: Effect[]; more?: Action[] }) {
    const actions = (): Action[] => {
      const names = own.effects.map((effect) => expandEffect(effect).patch);
      const set = (effects: string[]) => change('effects', { track: own.strip, effects });
      return [
        ...names.flatMap((name, at) => [
          { title: `Open ${name}`, run: () => openPatch(studio, editing.filename, name) },
          { title: `Remove ${name}`, run: () => set(names.toSpliced(at, 1)) },
        ]),
        {
          title: 'Add an effect…',
          run: () => chooseEffect(`Effect on ${own.strip}`, (name) => set([...names, name])),
        },
        ...(own.more ?? []),
      ];
    };
    return (
      <Menu
        quiet
        class={own.effects.length > 0 ? 'song-has-effects' : ''}
        icon={SlidersHorizontal}
        label={`Effects of ${own.strip}`}
        items={actions()}
      />
    );
  }

  function Strip(own: { name: string }) {
    const track = () => entryOf(song().tracks, own.name);
    const strip = () => track() ?? busOf(song(), own.name);
    const mix = () => ({ ...defaultMix, ...strip().mix });
    const error = () => props.report?.tracks.find(({ name }) => name === own.name)?.error;
    const send = (bus: string, db: number | null) => ({ sends: { [bus]: db } });
    const more = (): Action[] =>
      track()
        ? [
            {
              title: 'Send to a shared effect…',
              run: () =>
                chooseEffect(`Send ${own.name} to`, (bus) =>
                  change('send', { track: own.name, ...send(bus, firstSendDb) }),
                ),
            },
          ]
        : [{ title: `Open ${own.name}`, run: () => openPatch(studio, editing.filename, own.name) }];
    const toggle = (field: 'mute' | 'solo', word: string) => (
      <Button
        class={`icon song-${field}`}
        aria-label={`${word} ${own.name}`}
        title={word}
        aria-pressed={mix()[field]}
        onClick={() => change(field, { track: own.name, [field]: !mix()[field] })}
      >
        {word[0]}
      </Button>
    );
    return (
      <div
        class="song-strip"
        role="group"
        aria-label={own.name}
        classList={{ bus: !track() }}
        style={editing.colourOf(own.name)}
      >
        <div class="song-strip-head">
          <span class="clipped">{track() ? own.name : stemOf(own.name)}</span>
          {toggle('mute', 'Mute')}
          <Show when={track()}>{toggle('solo', 'Solo')}</Show>
          <Effects strip={own.name} effects={strip().effects} more={more()} />
        </div>
        <Fader
          kind="level"
          value={mix().level}
          meter={own.name}
          {...fader('Level', own.name, (level) => ({ level }))}
        />
        <div class="song-strip-more">
          <Fader
            kind="pan"
            caption="Pan"
            value={mix().pan}
            {...fader('Pan', own.name, (pan) => ({ pan }))}
          />
          <Show when={track()}>
            <Fader
              kind="duck"
              caption="Duck"
              value={mix().duck}
              {...fader('Ducking', own.name, (duck) => ({ duck }))}
            />
            <For each={buses()}>
              {(bus) => (
                <Fader
                  kind="send"
                  caption={stemOf(bus)}
                  value={entryOf(mix().sends, bus) ?? faderRanges.send.min}
                  {...fader(`Send to ${stemOf(bus)}`, own.name, (db) =>
                    send(bus, db > faderRanges.send.min ? db : null),
                  )}
                />
              )}
            </For>
          </Show>
        </div>
        <Show when={error()}>
          <p class="problem">{forPerson(error())}</p>
        </Show>
      </div>
    );
  }

  const master = () => song().master;
  return (
    <section class="song-mixer" aria-label="Mixer" style={{ '--faders': 2 + buses().length }}>
      <div class="song-tools">
        <h2 class="heading">Mixer</h2>
        <FoldButton what="the mixer" fold={fold} />
      </div>
      <Show when={fold[0]()}>
        <For each={[...trackNames(), ...buses()]}>{(name) => <Strip name={name} />}</For>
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
      </Show>
    </section>
  );
}
