import Ellipsis from 'lucide-solid/icons/ellipsis';
import type { Sound } from '../../../workspace/state';
import type { Action } from '../../kit/actions';
import { copy } from '../../kit/copy';
import { download } from '../../kit/download';
import { Menu } from '../../kit/Menu';
import { attempt } from '../../kit/toasts';
import { useStudio, watch } from '../../studio';
import { deleteWithUndo } from '../file-actions';

/** A click plays the sound, and another stops it. */
export function SoundRow(props: { name: string; sound: Sound | undefined }) {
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
  const actions = (name: string, sound: Sound): Action[] => [
    {
      title: 'Copy its soundfile code',
      run: () => copy(`soundfile("sound[url:{'${name}'}]", ${sound.channels})`),
    },
    { title: 'Use as the input', run: () => run('set_input', { input: { type: 'sound', name } }) },
    { title: 'Download', run: async () => download(name, await sounds.bytes(sound)) },
    { title: 'Delete', run: () => deleteWithUndo(studio, name, run('delete_sound', { name })) },
  ];

  return (
    <li class="rail-row">
      <button
        type="button"
        class="rail-item"
        aria-pressed={previewing() === id()}
        title={`Hear ${props.name}`}
        onClick={() => void attempt(toggle())}
      >
        <span class="clipped">{props.name}</span>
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
