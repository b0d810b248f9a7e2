import type { Assessment, FaustSymbol } from './service';
import { listControls } from '../../player/controls';
import type { Program } from '../../player/program';

/** This near the top of a goal's matches, a symbol is as good a choice as any. */
const closeRank = 3;

const quoted = (words: string[]) => words.map((word) => `"${word}"`).join(', ');
const phrase = (text: string) => text.replace(/\.$/, '');
const introduce = ({ qualifiedName, summary }: FaustSymbol) =>
  summary ? `${qualifiedName} (${phrase(summary)})` : qualifiedName;

/** An assessment in a few sentences, each of which is there only if it has something to say. */
export function recommend(assessment: Assessment, example: Program | undefined): string {
  const { symbol, relevantParams } = assessment;
  const fixed = symbol.params.filter(({ description }) =>
    /constant numerical|compile.time/i.test(description),
  );
  const toSet = symbol.params
    .filter(({ name }) => relevantParams.includes(name))
    .map(({ name, description }) => `${name} (${phrase(description)})`);
  return [
    ...describeFit(assessment),
    toSet.length > 0 && `For this goal, set ${toSet.join('; ')}.`,
    fixed.length > 0 &&
      `Give ${fixed.map(({ name }) => name).join(' and ')} as a number, never a slider.`,
    !symbol.documented &&
      `It has no documentation; it is defined at ${symbol.source.file}:${symbol.source.line}.`,
    example ? describe(example) : 'No example of it compiles here, so follow usage.',
  ]
    .filter(Boolean)
    .join(' ');
}

function describeFit({ symbol, rank, covered, missed, others }: Assessment): string[] {
  const it = introduce(symbol);
  const list = others.map(introduce).join('; ');
  if (covered.length + missed.length === 0)
    return [`${it}. Name a goal to have it compared with others.`];
  if (rank === 0) {
    return [
      `${it} is the libraries' best match for this goal.`,
      list && `For ${quoted(missed)}, add ${list}.`,
    ];
  }
  if (rank !== null && rank < closeRank) return [`${it} suits this goal. Compare ${list}.`];
  const verdict =
    covered.length > 0
      ? `${it} bears on ${quoted(covered)}${missed.length > 0 ? `, but its documentation says nothing of ${quoted(missed)}` : ''}.`
      : `Nothing in the documentation of ${it} speaks of this goal.`;
  return [
    verdict,
    list ? `Better matches: ${list}.` : 'No other function matches either: build it from parts.',
  ];
}

function describe(program: Program): string {
  const { inputs, outputs } = program.process.description;
  const controls = listControls(program).map(({ label }) => label);
  const some = controls.slice(0, 6).join(', ') + (controls.length > 6 ? ', …' : '');
  const shape = `The patch compiles, with ${inputs} in and ${outputs} out`;
  return controls.length > 0 ? `${shape} and the controls ${some}.` : `${shape}.`;
}
