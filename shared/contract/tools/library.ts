import { z } from 'zod';
import { defineTool } from './tool';

const symbolSummary = z.object({
  id: z.string(),
  name: z.string(),
  qualifiedName: z.string().describe('As a patch writes it.'),
  summary: z.string(),
  usage: z.string(),
  source: z.object({ file: z.string(), line: z.int() }),
});
export type SymbolSummary = z.infer<typeof symbolSummary>;

const symbolParams = z.array(z.object({ name: z.string(), description: z.string() }));

const librarySymbol = symbolSummary.extend({
  description: z.string(),
  params: symbolParams,
  testCode: z.string(),
});
export type LibrarySymbol = z.infer<typeof librarySymbol>;

const symbolName = z.string().describe('Such as "fi.lowpass"; the prefix may be left out.');
const limit = (most: number, usual: number) => z.int().min(1).max(most).default(usual);
const lines = z.array(z.string());

export const libraryTools = {
  get_onboarding_guide: defineTool({
    description:
      'How to work here: the loop, the tool for each job, code to start from, and the ' +
      'mistakes that models make in Faust, each with its fix. Read it before your first patch.',
    input: z.strictObject({}),
    output: z.object({
      goals: lines,
      prerequisites: lines,
      workflow: lines,
      toolHints: z.record(z.string(), z.string()),
      qualityThresholds: z.record(z.string(), z.string()),
      policy: lines,
      libraryDiscovery: lines,
      starters: z.object({ instrument: z.string(), effect: z.string(), song: z.string() }),
      mistakes: z.array(z.object({ why: z.string(), wrong: z.string(), right: z.string() })),
    }),
    example: {},
    access: 'reads',
  }),

  search_faust_lib: defineTool({
    description:
      "Finds functions in Faust's standard libraries and the workspace's own, best first, by " +
      'name, by the start of a name, or by what they do ("plucked string", "darker").',
    input: z.strictObject({
      query: z.string(),
      limit: limit(100, 10),
      module: z.string().optional().describe('Only this library: "filters" or "fi".'),
    }),
    output: z.object({
      query: z.string(),
      module: z.string().nullable(),
      results: z.array(symbolSummary),
      hint: z.string().optional(),
    }),
    example: { query: 'resonant lowpass' },
    access: 'reads',
  }),

  get_faust_symbol: defineTool({
    description: "A library function's usage, parameters and test, and others like it.",
    input: z.strictObject({ symbol: symbolName }),
    output: z.object({ symbol: librarySymbol, alternatives: z.array(symbolSummary) }),
    example: { symbol: 'fi.resonlp' },
    access: 'reads',
  }),

  list_faust_module: defineTool({
    description: 'The functions of one library, the documented first.',
    input: z.strictObject({
      module: z.string().describe('"filters", "filters.lib" or "fi".'),
      limit: limit(500, 200),
    }),
    output: z.object({
      module: z.string(),
      file: z.string(),
      aliasHints: lines,
      symbols: z.array(symbolSummary.partial({ id: true, usage: true, source: true })),
      total: z.int(),
      hint: z.string().optional(),
    }),
    example: { module: 'en' },
    access: 'reads',
    listed: 'full',
  }),

  get_faust_examples: defineTool({
    description:
      'Whole programs that use a function, or the functions of a library. Each has just been ' +
      'compiled, and can go to submit as it is.',
    input: z.strictObject({ symbolOrModule: z.string(), limit: limit(50, 10) }),
    output: z.object({
      scope: z.enum(['symbol', 'module']),
      query: z.string(),
      file: z.string(),
      examples: z.array(
        z.object({ symbol: z.string(), code: z.string(), source: symbolSummary.shape.source }),
      ),
      hint: z.string().optional(),
    }),
    example: { symbolOrModule: 'pm.ks' },
    access: 'reads',
    listed: 'full',
  }),

  explain_faust_symbol_for_goal: defineTool({
    description:
      'Whether a function suits a goal: which of its parameters bear on it, a patch that runs, ' +
      'and functions that suit it better.',
    input: z.strictObject({ symbol: symbolName, goal: z.string() }),
    output: z.object({
      symbol: z.string(),
      goal: z.string(),
      recommendation: z.string(),
      usage: z.string(),
      params: symbolParams,
      patch: z.string().nullable().describe('A whole program that compiles.'),
      alternatives: z.array(symbolSummary),
    }),
    example: { symbol: 'fi.lowpass', goal: 'a squelchy acid bass' },
    access: 'reads',
    listed: 'full',
  }),
};
