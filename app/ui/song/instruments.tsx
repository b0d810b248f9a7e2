// Choosing what a track plays, and opening it.
import { createResource, createSignal, For, Show } from 'solid-js';
import { baseName, splitExtension } from '../../../shared/contract/filenames';
import type { Song } from '../../../shared/engine/song/song';
import { listExamples } from '../../services/examples';
import { createSongResolver } from '../../services/songs/names';
import { Dialog, openDialog } from '../kit/Dialog';
import { Tabs } from '../kit/Tabs';
import { attempt } from '../kit/toasts';
import { openFile } from '../shell/file-actions';
import { useStudio, type Studio } from '../studio';
import { freeLabel, type Edit, type useSong } from './editing';
import { isKit, keyOf, progressionsFor } from './music';

type Editing = ReturnType<typeof useSong>;

export const roles = [
  { id: 'drums', title: 'Drums' },
  { id: 'bass', title: 'Bass' },
  { id: 'chords', title: 'Chords' },
  { id: 'lead', title: 'Lead' },
] as const;
type Role = (typeof roles)[number]['id'];

interface Choice {
  source: { patch: string } | { sound: string };
  name: string;
  title: string;
  description: string;
  role: string;
}

export const stemOf = (name: string) => splitExtension(baseName(name))[0];

/** The workspace's patches and sounds, and the bundled examples. */
async function listChoices({ run }: Studio): Promise<Choice[]> {
  const [{ patches, sounds }, examples] = await Promise.all([
    run('list_instruments', {}),
    listExamples().catch(() => []),
  ]);
  const ofPatches = patches.map(({ filename: name, role }) => {
    const { title = stemOf(name), description = '' } =
      examples.find((it) => it.filename === name) ?? {};
    return {
      source: { patch: name },
      name,
      title,
      description,
      role: role.replace(/^(keys|pad)$/, 'chords'),
    };
  });
  const ofSounds = sounds.map(({ name, role, durationMs }) => {
    const description = `A sound of ${(durationMs / 1000).toFixed(1)} s.`;
    return { source: { sound: name }, name, title: stemOf(name), description, role };
  });
  return [...ofPatches, ...ofSounds];
}

interface ChooserProps {
  title: string;
  /** Without it, effects are offered. */
  role?: Role;
  onChoose: (choice: Choice, role: Role) => void;
  onClose: () => void;
}

function Chooser(props: ChooserProps) {
  const studio = useStudio();
  const [choices] = createResource(async () => (await attempt(listChoices(studio))) ?? []);
  const [picked, setRole] = createSignal<Role>();
  const role = () => picked() ?? props.role;
  const suited = () => (choices() ?? []).filter((it) => it.role === (role() ?? 'effect'));
  const others = () =>
    (choices() ?? []).filter((it) => role() && ![role(), 'effect'].includes(it.role));
  const list = (items: Choice[]) => (
    <ul class="song-choices">
      <For each={items}>
        {(choice) => (
          <li>
            <button
              type="button"
              onClick={() => {
                props.onChoose(choice, role() ?? 'lead');
                props.onClose();
              }}
            >
              <b>{choice.title}</b> <span class="muted mono">{choice.name}</span>
              <span class="muted">{choice.description}</span>
            </button>
          </li>
        )}
      </For>
    </ul>
  );
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <Show when={role()}>
        {(shown) => (
          <Tabs label="Role" items={roles} value={shown()} onChange={(id) => setRole(id)} />
        )}
      </Show>
      <Show when={choices()} fallback={<p class="muted">Looking through the patches…</p>}>
        {list(suited())}
        <Show when={others().length > 0}>
          <details>
            <summary class="muted">Other patches and sounds</summary>
            {list(others())}
          </details>
        </Show>
      </Show>
    </Dialog>
  );
}

const choose = (props: Omit<ChooserProps, 'onClose'>) =>
  openDialog((close) => <Chooser {...props} onClose={close} />);

const firstBeat = [
  [36, 'X.....x...x.....'],
  [38, '....X.......X...'],
  [42, 'x.o.x.o.x.o.x.o.'],
] as const;

const firstParts = {
  bass: { play: 'roots', rhythm: 'x--...x-..x-..x-' },
  chords: { play: 'chords' },
  lead: { play: 'arpeggio', rhythm: 'x-.x-.x-..x-x-..', octave: 5 },
} as const;

/** The edits that add a track with something to play in its role. */
function startTrack(song: Song, track: string, { source }: Choice, role: Role): Edit[] {
  if (role === 'drums') {
    const rows =
      'patch' in source && isKit(source) ? firstBeat : ([[36, 'x...x...x...x...']] as const);
    return rows.map(([note, steps]) => ['set_drum_pattern', { track, ...source, note, steps }]);
  }
  const [chords = []] =
    song.progression.length > 0 ? [song.progression] : progressionsFor(keyOf(song));
  return [
    ['set_progression', { chords }],
    ['set_part', { track, ...source, ...firstParts[role] }],
    ['set_mix', { track, level: role === 'bass' ? -2 : -5 }],
  ];
}

/** Asks for an instrument, by default in the first role that the song lacks, and adds its track. */
export function addTrack(editing: Editing, role?: Role): Promise<void> {
  const { song, trackNames, span } = editing;
  return choose({
    title: 'Add a track',
    role: role ?? roles.find(({ id }) => !trackNames().includes(id))?.id ?? 'drums',
    onChoose(choice, chosenRole) {
      const wanted =
        'sound' in choice.source ? stemOf(choice.name).slice(0, 40).trim() : chosenRole;
      const track = freeLabel(wanted, [...trackNames(), 'master']);
      const { name, layers } = span().section;
      const joins: Edit[] = layers ? [['set_section', { name, layers: [...layers, track] }]] : [];
      editing.edit(`added ${track}`, ...startTrack(song(), track, choice, chosenRole), ...joins);
      editing.chooseTrack(track);
    },
  });
}

/** Asks for another instrument for a track, which keeps its part and its mix. */
export function changeInstrument({ song, edit }: Editing, track: string): Promise<void> {
  const { steps, play } = song().tracks[track] ?? {};
  const byPlay = { roots: 'bass', chords: 'chords', arpeggio: 'lead' } as const;
  return choose({
    title: `Instrument of ${track}`,
    role: steps ? 'drums' : byPlay[play ?? 'arpeggio'],
    onChoose: ({ source, name }) =>
      edit(`${track} plays ${name}`, ['set_part', { track, ...source }]),
  });
}

/** Asks for an effect patch. */
export const chooseEffect = (title: string, use: (patch: string) => void): Promise<void> =>
  choose({ title, onChoose: ({ name }) => use(name) });

/** The file of the workspace that a song means by the name of a patch. */
export const findPatch = ({ store }: Studio, song: string, name: string): string | undefined =>
  createSongResolver(store.workspace, song).find('source', name);

/** Opens a patch that a song names. The song goes on playing. */
export async function openPatch(studio: Studio, song: string, name: string): Promise<void> {
  const filename = findPatch(studio, song, name);
  if (filename) await attempt(openFile(studio, filename));
}
