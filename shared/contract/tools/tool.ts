import { z } from 'zod';
import { patchFields } from './fields';

/** One entry of the contract. The listing, validation, handler types and docs derive from it. */
export interface Tool<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
> {
  /** What an assistant reads to choose the tool. Clients cut it at 2 KB. */
  description: string;
  input: Input;
  output: Output;
  /** Valid arguments, shown in the docs. */
  example: z.input<Input>;
  /** What it does to the workspace or to files; gives MCP's read-only and destructive hints. */
  access: 'reads' | 'writes' | 'destroys';
  /** PNGs may follow its JSON, so it lists no output schema and sends no structured content. */
  pictures?: true;
  /** It takes a patch only in a call that gives this argument. */
  patchOnlyWith?: string;
  /**
   * Where it is listed. By default, always. `full`: not under `--tools lean`. `never`: it is a
   * command for the studio and for HTTP.
   */
  listed?: 'full' | 'never';
  /**
   * The arguments that are paths on the bridge's disk, dotted (`input.path`), and their use. Given
   * a file, `read-beside` opens its folder too; given a source or a folder, also any other
   * source or sound, which the code may name. An argument may be a list of paths.
   * `write` allows reading as well.
   */
  paths?: Record<string, 'read' | 'read-beside' | 'write'>;
  /**
   * Its `path` is a project's folder. From a call that `opens` it until one that `closes` it, the
   * bridge watches that folder, and lets the tab read and write its sources and sounds.
   */
  project?: 'opens' | 'closes';
}

/** Whether a tool acts on the active patch unless its call names another. */
export const actsOnPatch = ({ input }: Pick<Tool, 'input'>): boolean =>
  input.shape.filename === patchFields.filename;

/** What `run` adds to the reply of such a tool, so that its handler need not. */
const addedToReply = { filename: z.string().optional(), warnings: z.array(z.string()).optional() };

/** Ties a tool's example to its input schema, and completes the reply of one that acts on a patch. */
export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> {
  if (!actsOnPatch(tool)) return tool;
  const output: z.ZodObject = tool.output.extend({ ...addedToReply, ...tool.output.shape });
  return { ...tool, output: output as Output };
}
