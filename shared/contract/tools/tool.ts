import type { z } from 'zod';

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

/** Ties a tool's example to its input schema. */
export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> {
  return tool;
}
