import { expect, test } from 'vitest';
import { compileText } from '../../trust/miscalls';

const std = 'import("stdfaust.lib");\n';

// A beginner's mistakes, each with words of its hint. In `[wrong|right]`, the second is what one
// who follows those words writes. The message must stand on that line.
const ofImports = [
  ['[|import("stdfaust.lib"); ]process = os.osc(440);', 'Add import("stdfaust.lib"); at the top'],
  ['[import|import(]"stdfaust.lib"[|)]; process = 1;', 'import("file.lib");'],
  ['import("[stdfaust|stdfaust.lib]"); process = 1;', 'Did you mean "stdfaust.lib"?'],
  [
    '[|import("stdfaust.lib"); ]import("oscillator.lib");\nprocess = sawtooth(440);',
    'Add import("stdfaust.lib"); at the top',
  ],
];
const others = [
  ['gain = 0.5[|;]\nprocess = gain;', 'End line 2 with ";"'],
  ['gain = 0.5[|;] process = gain;', 'Put ";" after "0.5"'],
  ['process = 1[|;]', 'End the last definition with ";"'],
  ['process = x with { x = 1[|;] };', 'Put ";" after "1"'],
  ['process = x[;|] with { x = 1; }[|;]', 'Delete the ";" before "with"'],
  ['process = sin(1[|)];', 'Close the "(" on line 2 with ")"'],
  ['process = sin(1)[)|];', '")" too many: delete it'],
  ['[Process|process] = 1;', 'Rename Process to process'],
  ['[|process = ]no.noise;', 'begin it with "process ="'],
  ['process [|=] no.noise;', 'Put "=" after process'],
  ['process [:=|=] 1;', 'a single "="'],
  ['[process|a] = 1; [process|b] = 2; [|process = a + b;]', 'mix them in a new one'],
  ['g = 1; [g|h] = g * 2; process = g;', 'rename one'],
  ['[float |]g = 1; process = g;', 'delete "float"'],
  ['[my gain|my_gain] = 1; process = 1;', 'write my_gain'],
  ['[2osc|osc2] = 1; process = 1;', 'write osc2'],
  ['[#|//] a comment\nprocess = 1;', 'A comment starts with //'],
  ['declare name [= |]"Horn"; process = 1;', 'no "="'],
  ['process = [noise|no.noise];', 'Did you mean no.noise?'],
  ['process = [os.sine|os.osc](440);', 'Did you mean os.osc?'],
  ['process = no[:|.]noise;', 'write no.noise'],
  ['process = 2 * [pi|ma.PI];', 'Did you mean ma.PI?'],
  ['process = gain;[| gain = 0.5;]', 'Define it, as in gain = 0.5;'],
  ['process = os.lf_saw([A4|ba.midikey2hz(69)]);', 'ba.midikey2hz(69)'],
  ['process = os.lf_saw(440[Hz|]);', 'delete "Hz"'],
  ['process = no.noise * [-6dB|ba.db2linear(-6)];', 'write ba.db2linear(-6)'],
  ['process = os.lf_saw(["440"|440]);', 'Delete the quotes'],
  ['process = os.lf_saw([freq = |]440);', 'delete "freq ="'],
  ['process = os.lf_saw[ 440|(440)];', 'os.lf_saw(440)'],
  ['process = [os.osc()|os.osc(440)];', 'Write os.osc(440)'],
  ['process = no.noise[()|];', 'without parentheses'],
  ['process = no.noise : fi.lowpass([|4, ]5000);', 'Write fi.lowpass(4, 5000)'],
  ['process = no.noise : fi.lowpass([5000, 2|2, 5000]);', 'Write fi.lowpass(2, 5000)'],
  ['process = fi.lowpass(2[|,] 500);', 'Put a comma between 2 and 500'],
  ['process = fi.lowpass(2[;|,] 500);', 'separated by ","'],
  ['process = fi.lowpass(2, 500[,|]);', 'Delete the comma'],
  ['process = no.noise [:|*] en.ar(0.1, 1, button("gate"));', 'write * for the ":"'],
  ['process = no.noise [:|*] 0.5;', 'write * for the ":"'],
  ['process = no.noise : [* 0.5|*(0.5)];', '*(0.5)'],
  ['process = no.noise [x|*] 0.5;', 'Multiply with "*"'],
  ['process = no.noise [|*] 0.5;', 'a gain after a "*"'],
  ['process = sin(1) [|*] 0.5;', 'between ")" and "0.5": an operator such as *'],
  ['process = no.noise [->|:] fi.dcblocker;', 'feeds the next with ":"'],
  ['process = os.lf_saw(1)[.| : ]fi.dcblocker;', 'feeds the next with ":"'],
  ['process = no.noise [:|<:] ef.stereo_width(1);', 'Use "<:" in place of ":"'],
  ['process = no.noise, 1 [:|:>] fi.dcblocker;', 'Use ":>" in place of ":"'],
  ['process = no.noise[ +|];', 'or delete it'],
  ['process = [|0 ]- os.lf_saw(1);', 'write 0 - x'],
  ['process = hslider([freq|"freq"], 1, 0, 2, 1);', 'with the double quotes'],
  [`process = button(['gate'|"gate"]);`, 'A string takes double quotes'],
  ['process = hslider("freq", 1, 0, 2[|, 1]);', '"label", default, min, max, step'],
  ['process = hslider("f", [20, 2000, 440|440, 20, 2000], 1);', 'label, default, min, max'],
  ['process = [slider|hslider]("freq", 1, 0, 2, 1);', 'Did you mean hslider?'],
  ['process = par([|i, ]4, no.noise);', 'par(i, count, expression)'],
  ['process = par([j|i], 2, button("key %i"));', 'Use the name of the counter'],
  ['process = [if|ba.if](1, 2, 3);', 'Did you mean ba.if?'],
  ['f(x) [{ return x; }|= x;] process = f;', 'as in f(x) = x * 2;'],
  ['x = [x + 1|+(1) ~ *(0.5)]; process = x;', 'Feedback is written with ~'],
  ['process = 1[ letrec {}|];', 'Delete it'],
];
const mistakes = [...ofImports, ...others.map(([code, hint]) => [std + code, hint])];

const choice = /\[(.*?)\|(.*?)\]/g;

test.each(mistakes)('%j leads to its fix', async (code, hint) => {
  const wrong = await compileText(code.replace(choice, '$1'));
  const line = code.slice(0, code.search(choice)).split('\n').length;
  expect(wrong).toMatchObject({ diagnostics: [{ line, hint: expect.stringContaining(hint) }] });
  expect(await compileText(code.replace(choice, '$2'))).toMatchObject({ ok: true });
});
