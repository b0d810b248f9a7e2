import { z } from 'zod';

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

export const librarySymbol = symbolSummary.extend({
  description: z.string(),
  params: symbolParams,
  testCode: z.string(),
});
export type LibrarySymbol = z.infer<typeof librarySymbol>;
