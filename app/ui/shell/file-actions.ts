import { Failure } from '../../../shared/contract/errors';
import { isSourceName, soundExtensions } from '../../../shared/contract/project-files';
import { nextStep } from '../../workspace/history';
import { freeName } from '../../../shared/contract/filenames';
import { currentVersion, versionsByFile } from '../../workspace/sessions';
import { isLibrary } from '../../workspace/state';
import { askName } from '../kit/askName';
import { chooseFiles } from '../kit/choose-files';
import { attempt, notify } from '../kit/toasts';
import type { Studio } from '../studio';
import { focusCode, showPane } from './layout';
import { showViewOf } from './shown-view';

const starters = {
  '.dsp': {
    title: 'New patch',
    code: 'import("stdfaust.lib");\n\nfreq = hslider("freq[unit:Hz][scale:log]", 220, 40, 4000, 1) : si.smoo;\n\nprocess = os.osc(freq) * 0.2 <: _, _;\n',
  },
  '.lib': {
    title: 'New library',
    code: '// A patch reads these definitions by importing this file.\nimport("stdfaust.lib");\n\nsoften = fi.lowpass(2, 2000);\n',
  },
};

/** A typed name with this ending, unless it has one of a patch, a library or a song. */
export const withEnding = (name: string, ending: string) =>
  isSourceName(name) ? name : name + ending;

/** Asks for a name, and creates a patch or a library from a small template. */
export function newFile(
  { store, run }: Studio,
  ending: keyof typeof starters,
  folder = '',
): Promise<void> {
  const isTaken = (name: string) => versionsByFile(store.workspace).has(folder + name);
  return askName({
    title: starters[ending].title + (folder && ` in ${folder}`),
    value: freeName(`untitled${ending}`, isTaken),
    verb: 'Create',
    async submit(name) {
      const filename = withEnding(name, ending);
      if (isTaken(filename)) {
        const message = `There is already a file named ${filename}.`;
        throw new Failure('conflict', message, 'Choose another name.');
      }
      const { code } = starters[isLibrary(filename) ? '.lib' : '.dsp'];
      const { warnings } = await run('submit', {
        filename: folder + filename,
        code,
        persistOnSuccessOnly: false,
      });
      if (warnings.length > 0) notify(warnings.join(' '));
      focusCode();
    },
  });
}

/** Asks for a name, and starts a song with no tracks. */
export function newSong({ store, run }: Studio, folder = ''): Promise<void> {
  return askName({
    title: `New song${folder && ` in ${folder}`}`,
    value: freeName('sketch.song', (name) => versionsByFile(store.workspace).has(folder + name)),
    verb: 'Create',
    async submit(name) {
      await run('new_song', {
        filename: folder + withEnding(name, '.song'),
        tempo: 110,
        key: 'A minor',
      });
      showPane('view');
    },
  });
}

/** Selects a file's current version. */
export async function openFile({ store, run }: Studio, filename: string): Promise<void> {
  const version = currentVersion(store.workspace, filename);
  if (version) await run('set_session', { filename, sha1: version.sha1, number: version.number });
  showViewOf(filename);
  showPane(isLibrary(filename) ? 'code' : 'view');
}

/** Awaits a delete, then shows a toast that can undo it. */
export async function deleteWithUndo({ store, run }: Studio, what: string, work: Promise<unknown>) {
  await work;
  const step = nextStep(store.workspace, 'undo');
  const undo = () => {
    if (nextStep(store.workspace, 'undo') === step) return run('undo', {});
    const hint = 'Undo back to the delete in Activity.';
    throw new Failure('conflict', 'Something else has changed since.', hint);
  };
  notify(`Deleted ${what}.`, { title: 'Bring it back', run: undo });
}

const sharing = () => import('../sharing/sharing');

/** Imports dropped or picked files and folders. One that is refused does not stop the others. */
export async function takeFiles(
  studio: Studio,
  given: (File | FileSystemDirectoryEntry)[],
): Promise<void> {
  await attempt(sharing().then((loaded) => loaded.importFiles(studio, given)));
}

const pick = (studio: Studio, options: Parameters<typeof chooseFiles>[0]) =>
  void chooseFiles(options).then((files) => takeFiles(studio, files));

/** What a picker of sounds accepts. */
export const soundTypes = ['audio/*', ...soundExtensions].join(',.');
/** Opens the browser's picker for sounds, and imports what is chosen. */
export const pickSounds = (studio: Studio): void =>
  pick(studio, { multiple: true, accept: soundTypes });
/** The same for all kinds of files. */
export const pickFiles = (studio: Studio): void =>
  pick(studio, { multiple: true, accept: `.dsp,.lib,.song,.mid,.midi,.zip,.json,${soundTypes}` });
/** The same for one folder. */
export const pickFolder = (studio: Studio): void => pick(studio, { webkitdirectory: true });

/** Stores a sound beside any other of its name, and gives the name that it got. */
export const addSound = async (studio: Studio, file: File): Promise<string> =>
  (await sharing()).addSound(studio, file);
