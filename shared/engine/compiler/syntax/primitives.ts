/** A word of the language itself, which no library documents. */
export interface Primitive {
  usage: string;
  summary: string;
  /** What completion writes, with `${…}` for each place that Tab visits. */
  snippet?: string;
}

type Row = [usage: string, summary: string, snippet?: string];

const byName = (rows: Row[]): ReadonlyMap<string, Primitive> =>
  new Map(
    rows.map(([usage, summary, snippet]) => [
      usage.replace(/\W.*/, ''),
      { usage, summary, ...(snippet && { snippet }) },
    ]),
  );

const ranged = (name: string, summary: string): Row => [
  `${name}("label", default, min, max, step)`,
  summary,
  name + '("${label}", ${0.50}, ${0.0}, ${1.0}, ${0.01})',
];
const labelled = (name: string, summary: string): Row => [
  `${name}("label")`,
  summary,
  name + '("${label}")',
];
const group = (name: string, how: string): Row => [
  `${name}("label", expression)`,
  `Lays out the controls of an expression ${how}.`,
  name + '("${label}", ${expression})',
];
const iteration = (name: string, how: string): Row => [
  `${name}(i, count, expression)`,
  `Copies of an expression ${how}, with i from 0 to count − 1. The count must be a constant.`,
  name + '(${i}, ${count}, ${expression})',
];

/** Faust's keywords, by name. */
export const keywords = byName([
  ['import("file.lib");', 'Adds the definitions of a file.', 'import("${stdfaust.lib}");'],
  ['declare key "value";', 'Metadata, such as the name or options "[midi:on][nvoices:8]".'],
  ['library("file.lib")', 'The definitions of a file, to be reached with a dot.'],
  ['component("file.dsp")', 'The process of another patch.'],
  ['environment { … }', 'A group of definitions, to be reached with a dot.'],
  ['with { … }', 'Definitions that only the expression before it sees.', 'with {\n\t${}\n}'],
  ["letrec { 'x = …; }", "Recursive equations, in which 'x is the next value of x."],
  ['where', 'Begins the helper definitions of a letrec.'],
  ['case { (pattern) => …; }', 'A function that takes the first rule whose pattern matches.'],
  iteration('par', 'side by side'),
  iteration('seq', 'in series'),
  iteration('sum', 'added'),
  iteration('prod', 'multiplied'),
]);

/** Faust's built-in functions and widgets, by name. */
export const primitives = byName([
  ranged(
    'hslider',
    'A horizontal slider. [style:knob], [unit:Hz] and [scale:log] go in its label.',
  ),
  ranged('vslider', 'A vertical slider. [style:knob], [unit:Hz] and [scale:log] go in its label.'),
  ranged('nentry', "A number field, or with [style:menu{'A':0;'B':1}] a menu."),
  labelled('button', '1 while it is held, else 0.'),
  labelled('checkbox', '1 while it is on, else 0.'),
  group('hgroup', 'in a row'),
  group('vgroup', 'in a column'),
  group('tgroup', 'in tabs'),
  ['hbargraph("label", min, max)', 'Shows its input on a horizontal meter, and passes it on.'],
  ['vbargraph("label", min, max)', 'Shows its input on a vertical meter, and passes it on.'],
  [
    `soundfile("label[url:{'a.wav'}]", channels)`,
    "Reads the workspace's sounds. Takes a part and a frame; gives length, rate and channels.",
  ],
  ['waveform{a, b, …}', 'Gives its length, and its values in a loop.'],
  ['rdtable(size, content, index)', 'Reads a table that is filled once.'],
  ['rwtable(size, content, writeIndex, value, readIndex)', 'Writes and reads a table.'],
  ['select2(which, a, b)', 'a where which is 0, else b. Both are always computed.'],
  ['select3(which, a, b, c)', 'a, b or c where which is 0, 1 or 2.'],
  ['route(inputs, outputs, from, to, …)', 'Wires inputs to outputs, counted from 1.'],
  ['attach(x, y)', 'Gives x, and keeps y, such as a meter, from being optimised away.'],
  ['mem', "A delay of one sample, the same as ' and @(1)."],
  ['prefix(first, x)', 'x delayed by one sample, beginning with first.'],
  ['inputs(expression)', 'How many inputs an expression has.'],
  ['outputs(expression)', 'How many outputs an expression has.'],
  ['int(x)', 'x as an integer, rounded toward zero.'],
  ['float(x)', 'x as a floating-point number.'],
  ['abs(x)', 'The absolute value.'],
  ['min(x, y)', 'The smaller of the two.'],
  ['max(x, y)', 'The larger of the two.'],
  ['floor(x)', 'Rounds down.'],
  ['ceil(x)', 'Rounds up.'],
  ['rint(x)', 'Rounds to the nearest integer, halves to the even one.'],
  ['round(x)', 'Rounds to the nearest integer, halves away from zero.'],
  ['fmod(x, y)', 'What is left of x after dividing by y, with the sign of x.'],
  ['remainder(x, y)', 'x less the multiple of y that is nearest to it.'],
  ['xor(x, y)', 'Bitwise exclusive or.'],
  ['pow(x, y)', 'x to the power of y, the same as x ^ y.'],
  ['sqrt(x)', 'The square root.'],
  ['exp(x)', 'e to the power of x.'],
  ['log(x)', 'The natural logarithm.'],
  ['log10(x)', 'The logarithm to base 10.'],
  ['sin(x)', 'The sine of x radians.'],
  ['cos(x)', 'The cosine of x radians.'],
  ['tan(x)', 'The tangent of x radians.'],
  ['asin(x)', 'The arc sine, in radians.'],
  ['acos(x)', 'The arc cosine, in radians.'],
  ['atan(x)', 'The arc tangent, in radians.'],
  ['atan2(y, x)', 'The angle of the point (x, y), in radians.'],
]);
