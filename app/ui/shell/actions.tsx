import { createMemo, lazy, on, type Accessor } from 'solid-js';
import { nextStep, type Direction } from '../../workspace/history';
import { activeSession, namePatch, listSessions } from '../../workspace/sessions';
import type { Action } from '../kit/actions';
import { openDialog } from '../kit/Dialog';
import { setTheme, theme, themes } from '../kit/theme';
import { useStudio, watch } from '../studio';
import { newFile, newSong, pickSounds } from './file-actions';
import {
  focusCode,
  isNarrow,
  railShown,
  setRailShown,
  setViewAlone,
  showPane,
  viewAlone,
} from './layout';
import { Palette } from './Palette';
import { fileActions, newProject } from './rail/path-actions';
import { showDiff } from './rail/Versions';
import { useView } from './shown-view';
import { findView, listViews } from './views';
import { useWorkspace } from './workspace';

const Assistants = lazy(async () => ({ default: (await import('./Assistants')).Assistants }));

/** The shell's actions by name, for its buttons, and all of them for the keys and the palette. */
export function createShellActions() {
  const studio = useStudio();
  const { run } = studio;
  const workspace = useWorkspace();
  const view = useView();
  const audio = watch(studio.live.audio);
  const song = watch(studio.live.songTransport);
  const play = () =>
    view.shown() === 'song'
      ? run('move_song_transport', { playing: true })
      : run('run_audio', { state: 'on', ...namePatch(workspace()) });

  const travel = (direction: Direction, word: string, keys: string): Action => {
    const step = nextStep(workspace(), direction);
    return {
      title: step ? `${word}: ${step.label}` : word,
      keys,
      notWhileTyping: true,
      disabled: !step,
      run: () => run(direction, {}),
    };
  };

  // By usage a step changes the order itself, so there the ends are not known beforehand.
  const versionsByTime = createMemo(
    () => workspace().head.order !== 'usage' && workspace().versions,
  );
  const byTime = createMemo(
    on(versionsByTime, (versions) => (versions ? listSessions(workspace()) : [])),
  );
  const isAt = (end: 0 | -1) => {
    const active = activeSession(workspace());
    return active !== undefined && byTime().at(end)?.sha1 === active.sha1;
  };

  const named = createMemo(() => {
    const byUsage = workspace().head.order === 'usage';
    const isEmpty = workspace().versions.size === 0;
    const hasRail = railShown() && !viewAlone();
    const playing = audio() === 'on' || song().playing;
    return {
      play: {
        title: playing ? 'Stop' : 'Play',
        keys: 'Mod+.',
        run: () => (playing ? run('run_audio', { state: 'off' }) : play()),
      },
      undo: travel('undo', 'Undo', 'Mod+Z'),
      redo: travel('redo', 'Redo', 'Mod+Shift+Z'),
      previous: {
        title: 'Previous version',
        keys: 'Alt+PageDown',
        disabled: isEmpty || isAt(-1),
        run: () => run('prev_session', {}),
      },
      next: {
        title: 'Next version',
        keys: 'Alt+PageUp',
        disabled: isEmpty || isAt(0),
        run: () => run('next_session', { stayAtTop: true }),
      },
      order: {
        title: byUsage ? 'Order by time' : 'Order by usage',
        run: () => run('set_session_order', { order: byUsage ? 'chronological' : 'usage' }),
      },
      newPatch: { title: 'New patch…', run: () => newFile(studio, '.dsp') },
      newLibrary: { title: 'New library…', run: () => newFile(studio, '.lib') },
      newSong: { title: 'New song…', run: () => newSong(studio) },
      newProject: { title: 'New project…', run: () => newProject(studio) },
      addSounds: { title: 'Add sounds…', run: () => pickSounds(studio) },
      search: {
        title: 'Search the files',
        keys: 'Mod+Shift+F',
        run() {
          showPane('files');
          document.querySelector<HTMLElement>('.rail [type=search]')?.focus();
        },
      },
      rail: {
        title: hasRail ? 'Hide the files' : 'Show the files',
        keys: 'Mod+B',
        disabled: isNarrow(),
        run: () => (hasRail ? setRailShown(false) : showPane('files')),
      },
      viewAlone: {
        title: viewAlone() ? 'Show the code beside the view' : 'Give the view the whole window',
        keys: 'Mod+Shift+E',
        disabled: isNarrow(),
        run: () => setViewAlone(!viewAlone()),
      },
      code: { title: 'Go to the code', keys: 'Mod+E', run: focusCode },
      assistants: {
        title: 'Connect an assistant…',
        run: () => openDialog((close) => <Assistants onClose={close} />),
      },
      palette: {
        title: 'Command palette',
        keys: 'Mod+K',
        run: () => openDialog((close) => <Palette onClose={close} />),
      },
    } satisfies Record<string, Action>;
  });

  const ofViews = () =>
    listViews(workspace()).map(({ id, title }): Action => ({
      title: `View: ${title}`,
      checked: findView(view.shown()).id === id,
      run() {
        showPane('view');
        view.show(id);
      },
    }));

  const ofOpenFile = (): Action[] => {
    const version = activeSession(workspace());
    if (!version) return [];
    const { filename } = version;
    return [
      { title: 'Show what changed', run: () => showDiff(version) },
      ...fileActions(studio, filename),
    ].map((action) => ({ ...action, title: `${filename}: ${action.title}` }));
  };

  const ofThemes = () =>
    themes.map((name): Action => ({
      title: `Theme: ${name}`,
      checked: theme() === name,
      run: () => setTheme(name),
    }));

  const all: Accessor<Action[]> = () => [
    ...Object.values(named()),
    ...ofViews(),
    ...ofOpenFile(),
    ...ofThemes(),
  ];
  return { named, all };
}

export type NamedActions = ReturnType<ReturnType<typeof createShellActions>['named']>;
