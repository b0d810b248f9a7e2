import Ellipsis from 'lucide-solid/icons/ellipsis';
import { baseName } from '../../../../shared/contract/filenames';
import { projectOf } from '../../../workspace/projects';
import type { Sound } from '../../../workspace/state';
import type { Action } from '../../kit/actions';
import { copy } from '../../kit/copy';
import { download } from '../../kit/download';
import { Menu } from '../../kit/Menu';
import { attempt } from '../../kit/toasts';
import { openRemake } from '../../remake/open';
import { useStudio, watch } from '../../studio';
import { pathActions } from './path-actions';
import { rowAttributes } from './rows';
import { rowName } from './tree';

/** A click plays the sound, and another stops it. */
export function SoundRow(props: { name: string; sound: Sound | undefined; isMissing: boolean }) {
  const studio = useStudio();
  const { live, sounds, run } = studio;
  const previewing = watch(live.previewing);
  const id = () => `sound ${props.name}`;

  const toggle = async () => {
    if (previewing() === id()) live.stopPreview();
    else if (props.sound) {
      await live.preview(await sounds.samples(props.name, props.sound, live.sampleRate), id());
    }
  };
  // A project's files find a sound by its path in the project, wherever that is unpacked.
  const nameInCode = (name: string) =>
    projectOf(studio.store.workspace, name) ? name.slice(name.indexOf('/') + 1) : name;
  const actions = (name: string, sound: Sound): Action[] => [
    { title: 'Remake as an instrument', run: () => openRemake(studio, [name]) },
    {
      title: 'Copy its soundfile code',
      run: () => copy(`soundfile("sound[url:{'${nameInCode(name)}'}]", ${sound.channels})`),
    },
    { title: 'Use as the input', run: () => run('set_input', { input: { type: 'sound', name } }) },
    { title: 'Download', run: async () => download(baseName(name), await sounds.bytes(sound)) },
    ...pathActions(studio, name),
  ];

  return (
    <li class="rail-row" classList={{ missing: props.isMissing }}>
      <button
        {...rowAttributes(props.name)}
        aria-pressed={previewing() === id()}
        title={`Hear ${props.name}`}
        onClick={() => void attempt(toggle())}
      >
        <span class="clipped">{rowName(props.name)}</span>
      </button>
      <span class="rail-figure">{((props.sound?.durationMs ?? 0) / 1000).toFixed(1)} s</span>
      <Menu
        quiet
        icon={Ellipsis}
        label={`Actions for ${props.name}`}
        items={props.sound ? actions(props.name, props.sound) : []}
      />
    </li>
  );
}
