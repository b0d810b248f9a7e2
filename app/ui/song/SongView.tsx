import { createMemo, For, Show } from 'solid-js';
import type { SongState } from '../../services/songs/songs';
import type { Song } from '../../../shared/engine/song/song';
import { offerActions, perform } from '../kit/actions';
import { Button } from '../kit/Button';
import { forPerson } from '../kit/for-person';
import { isTyping } from '../kit/keys';
import { useStudio, watch } from '../studio';
// The shared styles come first, so that those of the parts win.
import './song.css';
import { Arrangement } from './Arrangement';
import { createSongEditing, SongEditingContext, useSong } from './editing';
import { addTrack, roles } from './instruments';
import { Mixer } from './Mixer';
import { PartEditor } from './PartEditor';
import { SongBar, usePlayAction } from './SongBar';
import { SongVerdict } from './SongVerdict';

function FirstTrack() {
  const editing = useSong();
  return (
    <div class="empty song-first">
      <p>Start with a track. It comes with a pattern that you can change while it plays.</p>
      <For each={roles}>
        {({ id, title }) => (
          <Button primary={id === 'drums'} onClick={() => void addTrack(editing, id)}>
            Add {title.toLowerCase()}
          </Button>
        )}
      </For>
    </div>
  );
}

function OpenSong(props: { state: SongState }) {
  const editing = useSong();
  const play = usePlayAction();
  offerActions(() => [
    { ...play(), title: `Song: ${play().title}` },
    { title: 'Song: Add a track…', run: () => addTrack(editing, 'drums') },
  ]);

  // Space plays, as in any sequencer, but it still presses a button that was reached by keyboard.
  let wasPointedAt = false;
  function onKeyDown(event: KeyboardEvent & { target: Element }) {
    if (/^(Tab|Arrow)/.test(event.key)) wasPointedAt = false;
    const hasOwnUse =
      event.target.closest('select, [role=menu]') ??
      (!wasPointedAt && event.target.closest('button'));
    if (event.key !== ' ' || isTyping(event) || hasOwnUse) return;
    event.preventDefault();
    if (!event.repeat) perform(play());
  }

  return (
    <div
      class="song"
      tabindex="-1"
      onPointerDown={() => (wasPointedAt = true)}
      onKeyDown={onKeyDown}
    >
      <SongBar />
      <Show when={props.state.error}>
        {(error) => (
          <p class="song-problem problem" role="alert">
            {forPerson(error().message)} <span class="muted">{forPerson(error().hint)}</span>
          </p>
        )}
      </Show>
      <Show when={editing.track()} fallback={<FirstTrack />}>
        <Arrangement render={props.state.render} />
        <Show when={editing.track()} keyed>
          {(track) => <PartEditor track={track} />}
        </Show>
        <Mixer report={props.state.render?.report} />
        <SongVerdict state={props.state} />
      </Show>
    </div>
  );
}

/** A state whose song could be read. */
type ReadState = SongState & { song: Song };
const isRead = (state: SongState | null): state is ReadState => Boolean(state?.song);

function SongOfFile(props: { first: ReadState }) {
  const state = watch(useStudio().songs);
  // eslint-disable-next-line solid/reactivity -- Each song gets a view of its own.
  const { first } = props;
  // The last state of this song stays while its view is taken down.
  const last = createMemo((old: ReadState) => {
    const now = state();
    return isRead(now) && now.filename === first.filename ? now : old;
  }, first);
  const stored = createMemo(() => last().song);
  // eslint-disable-next-line solid/reactivity -- It is read in a memo there.
  const editing = createSongEditing(first.filename, stored);
  return (
    <SongEditingContext.Provider value={editing}>
      <OpenSong state={last()} />
    </SongEditingContext.Provider>
  );
}

/** The song last used: its sections and tracks, the chosen track's part, and the mixer. */
export function SongView() {
  const state = watch(useStudio().songs);
  const first = createMemo((old?: ReadState) => {
    const now = state();
    if (!isRead(now)) return undefined;
    return old?.filename === now.filename ? old : now;
  });
  return (
    <Show
      when={first()}
      keyed
      fallback={
        <p class="empty" role="status">
          <Show when={state()?.error}>
            {(error) => <>Mend the text of the song to see it here. {error().message}</>}
          </Show>
        </p>
      }
    >
      {(opened) => <SongOfFile first={opened} />}
    </Show>
  );
}
