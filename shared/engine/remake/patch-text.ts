// The lines that every remade patch starts with.

import { round } from '../analysis/audio';

/** A name as it may stand in a comment. */
export const toComment = (name: string): string =>
  Array.from(name.replace(/[\p{C}\p{Zl}\p{Zp}\\]/gu, ' '))
    .slice(0, 60)
    .join('');

/** The opening comment, the import, and the controls that notes set. */
export const writeHeader = (subject: string, comments: string[], rootHz: number): string => `\
${[`A remake of ${toComment(subject)}.`, ...comments].map((line) => `// ${line}`).join('\n')}
declare options "[midi:on][nvoices:8]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", ${round(rootHz, 2)}, 8, 13000, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

knob(x)    = hgroup("Voice", x);`;

/** A control's definition. `place` orders it on the panel, where labels are sorted as text. */
export const writeKnob = (name: string, place: number, label: string, range: number[]): string =>
  `${name.padEnd(10)} = knob(hslider("[${String(place + 1).padStart(2, '0')}]${label}[style:knob]", ${range.join(', ')}));`;
