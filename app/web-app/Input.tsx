import { createSignal, onMount } from 'solid-js';
import type { LiveInput } from '../../shared/contract/tools/transport';
import type { InputSource } from '../live/input';
import type { Sound } from '../../shared/engine/player/soundfiles';
import { InputMenu } from '../ui/controls/InputChooser';
import { attempt } from '../ui/kit/toasts';
import { decodeSound, type OpenedPatch } from './open';

function toInputSource(input: LiveInput, sounds: ReadonlyMap<string, Sound>): InputSource {
  const { type, name = '', levelDb } = input;
  if (type === 'microphone') return { type };
  if (type !== 'sound' && type !== 'file') return { ...input, type };
  const audio = sounds.get(name);
  return audio ? { type: 'loop', audio, levelDb } : { type: 'silence' };
}

/** The studio's inputs, and any sound file of the visitor's, which never leaves their device. */
export function Input(props: { opened: OpenedPatch }) {
  let picker!: HTMLInputElement;
  const [input, setInput] = createSignal<LiveInput>({ type: 'silence' });
  const [own, setOwn] = createSignal<[name: string, sound: Sound][]>([]);
  const sounds = () => new Map([...props.opened.sounds, ...own()]);

  async function choose(next: LiveInput) {
    await props.opened.engine.input.choose(toInputSource(next, sounds()));
    setInput(next);
  }
  async function loop(file: File) {
    const { name } = file;
    setOwn([[name, await decodeSound(name, new Uint8Array(await file.arrayBuffer()))]]);
    await choose({ type: 'sound', name });
  }
  onMount(() => void attempt(choose(props.opened.exported.input)));

  return (
    <>
      <InputMenu
        input={input()}
        sounds={[...sounds().keys()]}
        choose={choose}
        more={[{ title: 'Open a sound file…', run: () => picker.click() }]}
      />
      <input
        ref={picker}
        type="file"
        accept="audio/*"
        hidden
        onChange={() => {
          const file = picker.files?.[0];
          if (file) void attempt(loop(file));
          picker.value = '';
        }}
      />
    </>
  );
}
