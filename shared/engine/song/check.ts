// What a song's values must mean: its chords, steps and names, and its limits.
import { limits } from '../../contract/limits';
import { chordsInBar, nearestChord, nearestKey, parseChord, parseKey, type Key } from './harmony';
import { quote, suggest, type Place, type Problem } from './problem';
import { listBuses, type Part, type Song, type Track } from './song';
import { findBadStep, stepsOf } from './steps';
import { createClock, sectionSpans, songSeconds } from './timing';

type Problems = Generator<Problem>;

const drumNotes = { kick: 36, rim: 37, snare: 38, clap: 39, hat: 42, tom: 45, crash: 49, ride: 51 };

function* checkPattern(pattern: string, place: Place): Problems {
  const bad = findBadStep(pattern);
  const steps = 'A step is X (accent), x (hit), o (ghost), - (hold) or . (rest).';
  if (bad) {
    const meant = { O: 'o', _: '-', '=': '-', '~': '.', '0': '.' }[bad.char] ?? 'x';
    const message = `${quote(bad.char)}, at step ${bad.step}, is not a step.`;
    yield { place, message, hint: `Did you mean "${meant}"? ${steps}` };
  } else if (!stepsOf(pattern)) yield { place, message: 'The pattern has no steps.', hint: steps };
}

function* checkPart({ steps = {}, rhythm, play }: Part, place: Place): Problems {
  for (const [note, pattern] of Object.entries(steps)) {
    const at = [...place, 'steps', note];
    if (!/^(0|[1-9]\d*)$/.test(note) || Number(note) > 127) {
      const drums = Object.entries(drumNotes).map(([drum, number]) => `${drum} ${number}`);
      const hint = `Give a MIDI note from 0 to 127: ${drums.join(', ')}.`;
      yield { place: at, message: `${quote(note)} is not a note's number.`, hint };
    }
    yield* checkPattern(pattern, at);
  }
  if (rhythm === undefined) return;
  yield* checkPattern(rhythm, [...place, 'rhythm']);
  if (!play) {
    const hint = 'Add play: chords, roots or arpeggio; or use steps for a fixed note.';
    yield { place: [...place, 'rhythm'], message: 'A rhythm needs something to play.', hint };
  }
}

function* checkProgression(bars: string[], key: Key, place: Place): Problems {
  for (const [at, bar] of bars.entries()) {
    const symbols = chordsInBar(bar);
    if (symbols.length > 8) {
      const message = `This bar has ${symbols.length} chords; the limit is 8.`;
      yield { place: [...place, at], message, hint: 'Part the bars with commas.' };
    }
    const wrong = symbols.find((symbol) => symbol.length > 24 || !parseChord(symbol, key));
    if (wrong === undefined) continue;
    const nearest = nearestChord(wrong.slice(0, 24), key);
    yield {
      place: [...place, at],
      message: `${quote(wrong)} is not a chord.`,
      hint: `${nearest ? `Did you mean ${nearest}? ` : ''}Write names (Am, Cmaj7, G/B) or numerals (i, VI, V7).`,
    };
  }
}

function* checkName(name: string, place: Place): Problems {
  if (name.length <= 60 && name === name.trim() && /^\P{Cc}+$/u.test(name)) return;
  const hint = 'Use 1 to 60 characters on one line, with no space at either end.';
  yield { place, message: `${quote(name)} cannot be a name.`, hint };
}

function* checkTrack(name: string, track: Track, buses: string[]): Problems {
  const place = ['tracks', name];
  yield* checkName(name, place);
  if (name === 'master' || buses.includes(name)) {
    const message = `A track cannot have the name of ${name === 'master' ? 'the master' : 'a bus'}.`;
    yield { place, message, hint: 'Give it another name.' };
  }
  if ((track.patch === undefined) === (track.sound === undefined)) {
    const message = `The track has ${track.patch ? 'both a patch and' : 'neither a patch nor'} a sound.`;
    yield { place, message, hint: 'Give it one of them, such as patch: bass.dsp.' };
  }
  yield* checkPart(track, place);
  for (const [control, points] of Object.entries(track.automation ?? {})) {
    const bars = points.map(({ bar }) => bar);
    yield* checkRising(bars, [...place, 'automation', control]);
  }
}

function* checkRising(times: number[], place: Place): Problems {
  const at = times.findIndex((time, i) => time < (times[i - 1] ?? 0));
  if (at < 0) return;
  const message = 'This comes earlier than the one before it.';
  yield { place: [...place, at], message, hint: 'Put them in the order of time.' };
}

/** The problem of a name that is no track's. */
const unknownTrack = (song: Song, name: string, place: Place): Problem => ({
  place,
  code: 'not_found',
  message: `There is no track ${quote(name)}.`,
  hint: suggest(name, Object.keys(song.tracks), 'tracks'),
});

function* checkSections(song: Song, key: Key | null): Problems {
  const names = new Set<string>();
  if (song.sections.length === 0) {
    const hint = 'Keep one, such as { name: main, bars: 4 }.';
    yield { place: ['sections'], message: 'A song needs a section.', hint };
  }
  for (const [at, { name, layers = [], progression = [], parts = {} }] of song.sections.entries()) {
    const place = ['sections', at];
    yield* checkName(name, [...place, 'name']);
    if (names.has(name)) {
      const message = `There is already a section ${quote(name)}.`;
      yield { place: [...place, 'name'], message, hint: `Name this one ${name} ${at + 1}.` };
    }
    names.add(name);
    for (const [i, track] of layers.entries()) {
      if (!Object.hasOwn(song.tracks, track))
        yield unknownTrack(song, track, [...place, 'layers', i]);
    }
    for (const [track, part] of Object.entries(parts)) {
      if (!Object.hasOwn(song.tracks, track))
        yield unknownTrack(song, track, [...place, 'parts', track]);
      yield* checkPart(part, [...place, 'parts', track]);
    }
    if (key) yield* checkProgression(progression, key, [...place, 'progression']);
  }
}

function* checkLimits(song: Song, buses: string[]): Problems {
  const code = 'too_large';
  const counts = [
    ['tracks', Object.keys(song.tracks).length, limits.songTracks],
    ['buses', buses.length, limits.songBuses],
    ['sections', song.sections.length, limits.songSections],
  ] as const;
  for (const [what, count, limit] of counts) {
    const message = `The song has ${count} ${what}; the limit is ${limit}.`;
    if (count > limit) yield { place: [what], code, message, hint: 'Remove or join some.' };
  }
  const seconds = songSeconds(song);
  if (seconds * 1000 > limits.songMs + 1e-6) {
    yield {
      place: ['sections'],
      code,
      message: `The song lasts ${Math.ceil(seconds)} s; the limit is ${limits.songMs / 60_000} minutes.`,
      hint: 'Give its sections fewer bars, or raise the tempo.',
    };
    return;
  }
  const [clock, tracks] = [createClock(song), Object.keys(song.tracks).length];
  const played = sectionSpans(song).reduce((sum, { section, beat, beats }) => {
    const strips = Math.min(tracks, section.layers?.length ?? tracks) + buses.length;
    return sum + strips * (clock.secondsAt(beat + beats) - clock.secondsAt(beat));
  }, 0);
  if (played * 1000 > limits.songTrackMs + 1e-3) {
    yield {
      place: ['tracks'],
      code,
      message: `Its tracks and buses play for ${Math.ceil(played / 60)} minutes in all; the limit is ${limits.songTrackMs / 60_000}.`,
      hint: 'Shorten the song, or give its sections fewer layers.',
    };
  }
}

const isMeter = (meter: Song['meter']) =>
  typeof meter === 'number'
    ? Number.isInteger(meter) && meter >= 1 && meter <= 32
    : /^([1-9]|[12]\d|3[0-2])\/(1|2|4|8|16)$/.test(meter);

/** Yields what is wrong with a song whose shape is right. It knows nothing of the files that it names. */
export function* checkSong(song: Song): Problems {
  const buses = listBuses(song);
  const key = parseKey(song.key);
  if (!isMeter(song.meter)) {
    const hint = 'Give the beats in a bar, up to 32, or a signature such as 6/8.';
    yield { place: ['meter'], message: `${quote(String(song.meter))} is not a meter.`, hint };
  } else yield* checkLimits(song, buses);
  if (!key) {
    const nearest = nearestKey(song.key);
    const hint = nearest
      ? `Did you mean ${nearest}?`
      : 'Write it as A minor, Eb major or D dorian.';
    yield { place: ['key'], message: `${quote(song.key)} is not a key.`, hint };
  } else yield* checkProgression(song.progression, key, ['progression']);
  const changes = song.tempoChanges.map(({ beat }) => beat);
  yield* checkRising(changes, ['tempoChanges']);
  for (const [name, track] of Object.entries(song.tracks)) yield* checkTrack(name, track, buses);
  yield* checkSections(song, key);
}
