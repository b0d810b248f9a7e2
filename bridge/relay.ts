import type { Progress } from '../shared/contract/protocol';

/** One call of a tool, on its way to the tab. */
export interface Command {
  name: string;
  /** Unchecked: the tab validates, so that every client is refused in the same words. */
  args: unknown;
  /** The caller's name, for the history and the activity feed. */
  client: string;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A tool's JSON, and the PNGs that go with it. */
export interface Reply {
  result: Record<string, unknown>;
  pictures: Uint8Array[];
}

/** The way to the workspace. MCP, HTTP and the command line use it alike, hosting or joined. */
export interface Relay {
  /** Rejects only with a `Failure`. */
  call(command: Command): Promise<Reply>;
  /** Shows a client as connected, until the result is called. */
  introduce(client: string): () => void;
}
