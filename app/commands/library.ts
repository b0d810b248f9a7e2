import type { libraryTools, SymbolSummary } from '../../shared/contract/tools/library';
import type { Example, FaustSymbol, UserFiles } from '../../shared/engine/compiler/library/service';
import { findCaveats } from '../../shared/engine/compiler/library/caveats';
import type { Program } from '../../shared/engine/player/program';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { guide } from '../../shared/contract/guide';
import { recommend } from '../../shared/engine/compiler/library/recommend';
import { readLibraries } from '../services/source';

/** No further example is compiled after this long, so that a library of heavy ones still answers. */
const examplesMs = 12_000;

/** Claude Code warns of a reply past 10,000 tokens, which is about this much JSON. */
const mostListedChars = 30_000;
const briefChars = 70;

function summarizeSymbol({
  id,
  name,
  qualifiedName,
  summary,
  usage,
  source,
}: FaustSymbol): SymbolSummary {
  return { id, name, qualifiedName, summary, usage, source };
}

function shortenSummary({ name, qualifiedName, summary }: SymbolSummary) {
  const cut = summary.length > briefChars;
  const start = summary.slice(0, briefChars).replace(/\s+\S*$/, '');
  return { name, qualifiedName, summary: cut ? `${start}…` : summary };
}

/** The first examples that compile here: some call C, and a user's library may have broken others. */
async function findCompilingExamples(
  app: Context,
  { signal }: Call,
  files: UserFiles,
  candidates: Example[],
  limit: number,
) {
  const found: { example: Example; program: Program }[] = [];
  const started = performance.now();
  for (const example of candidates) {
    if (found.length === limit || performance.now() - started > examplesMs) break;
    const source = { filename: 'example.dsp', code: example.code, files };
    const compiled = await app.compiler
      .compile(source, { signal, background: true })
      .catch(() => null);
    signal.throwIfAborted();
    if (compiled?.ok) found.push({ example, program: compiled.program });
  }
  return found;
}

export const libraryHandlers: Handlers<typeof libraryTools> = {
  get_onboarding_guide: () => guide,

  async search_faust_lib({ query, limit, module }, _call, app) {
    const results = await app.library.search(await readLibraries(app), query, limit, module);
    const caveats = findCaveats(
      query,
      results.map(({ qualifiedName }) => qualifiedName),
    );
    return {
      query,
      module: module ?? null,
      results: results.map(summarizeSymbol),
      ...(caveats.length > 0 && { hint: caveats.join(' ') }),
      ...(results.length === 0 && {
        hint: 'Nothing matches. Name the technique ("comb filter", "waveshaper") rather than the sound, or leave module out.',
      }),
    };
  },

  async get_faust_symbol(args, _call, app) {
    const { symbol, alternatives } = await app.library.lookUp(
      await readLibraries(app),
      args.symbol,
    );
    const { description, params, testCode } = symbol;
    return {
      symbol: { ...summarizeSymbol(symbol), description, params, testCode },
      alternatives: alternatives.map(summarizeSymbol),
    };
  },

  async list_faust_module({ module, limit }, _call, app) {
    const { symbols, ...names } = await app.library.listModule(await readLibraries(app), module);
    const listed = symbols.slice(0, limit).map(summarizeSymbol);
    const listing = { ...names, symbols: listed, total: symbols.length };
    if (JSON.stringify(listed).length <= mostListedChars) return listing;
    const hint = 'The list is long, so its entries are short. get_faust_symbol gives the usage.';
    return { ...listing, symbols: listed.map(shortenSummary), hint };
  },

  async get_faust_examples({ symbolOrModule: query, limit }, call, app) {
    const files = await readLibraries(app);
    const { scope, file, examples } = await app.library.examples(files, query);
    const found = await findCompilingExamples(app, call, files, examples, limit);
    const lack =
      examples.length === 0
        ? 'Its documentation has no example.'
        : 'No example of it compiles to WebAssembly.';
    return {
      scope,
      query,
      file,
      examples: found.map(({ example }) => example),
      ...(found.length === 0 && { hint: `${lack} get_faust_symbol gives the usage.` }),
    };
  },

  async explain_faust_symbol_for_goal({ symbol: name, goal }, call, app) {
    const files = await readLibraries(app);
    const assessment = await app.library.assess(files, name, goal);
    const { qualifiedName, usage, params } = assessment.symbol;
    const { examples } = await app.library.examples(files, qualifiedName);
    const [found] = await findCompilingExamples(app, call, files, examples, 1);
    return {
      symbol: qualifiedName,
      goal,
      recommendation: recommend(assessment, found?.program),
      usage,
      params,
      patch: found?.example.code ?? null,
      alternatives: assessment.others.map(summarizeSymbol),
    };
  },
};
