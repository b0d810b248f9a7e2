import { createMemo, For, Show, type Accessor } from 'solid-js';
import type { SongState } from '../../services/songs/songs';
import type { Song } from '../../../shared/engine/song/song';
import { offerActions, perform } from '../kit/actions';
import { Button } from '../kit/Button';
import { forPerson } from '../kit/for-person';
import { isTyping } from '../kit/keys';
import { useStudio, watch } from '../studio';
import { Arrangement } from './Arrangement';
import { createSongEditing, SongEditingContext, useSong } from './editing';
import { addTrack, roles } from './instruments';
import { Mixer } from './Mixer';
import { PartEditor } from './PartEditor';
import { SongBar, usePlayAction } from './SongBar';
import { SongVerdict } from './SongVerdict';
import './song.css';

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

/** The song last used: its sections and tracks, the chosen track's part, and the mixer. */
export function SongView() {
  const state = watch(useStudio().songs);
  const readable = createMemo(() => state()?.song && state()?.filename);
  const open = (filename: string) => {
    // The last state of this song stays while its view is taken down.
    const last = createMemo<SongState>(
      (old) => (state()?.song && state()?.filename === filename ? state()! : old),
      state()!,
    );
    const stored: Accessor<Song> = createMemo(() => last().song!);
    return (
      <SongEditingContext.Provider value={createSongEditing(filename, stored)}>
        <OpenSong state={last()} />
      </SongEditingContext.Provider>
    );
  };
  return (
    <Show
      when={readable()}
      keyed
      fallback={
        <p class="empty" role="status">
          {state()?.error && `Mend the text of the song to see it here. ${state()!.error!.message}`}
        </p>
      }
    >
      {(filename) => open(filename)}
    </Show>
  );
}
