export const errorCodes = [
  'invalid_args',
  'not_found',
  'compile_error',
  'dsp_trap',
  'audio_locked',
  'conflict',
  'busy',
  'cancelled',
  'too_large',
  'forbidden',
  'storage_full',
  'timeout',
  'no_webapp',
  'webapp_disconnected',
  'contract_mismatch',
  'op_unknown',
  'internal',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** A failure as it crosses a socket or a worker's port. */
export interface FailureData {
  code: ErrorCode;
  /** Names the cause. */
  message: string;
  /** Names the fix. */
  hint: string;
}

/** The one error that callers see, in the same words in the studio, over MCP and over HTTP. */
export class Failure extends Error implements FailureData {
  override readonly name = 'Failure';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }

  static fromData({ code, message, hint }: FailureData): Failure {
    return new Failure(code, message, hint);
  }

  /** Whatever was thrown, as a failure. An abort is `cancelled`; anything unforeseen, `internal`. */
  static from(thrown: unknown): Failure {
    if (thrown instanceof Failure) return thrown;
    if (thrown instanceof Error && thrown.name === 'AbortError') {
      return new Failure(
        'cancelled',
        'The call was cancelled.',
        'Call again if you still need it.',
      );
    }
    return new Failure(
      'internal',
      thrown instanceof Error ? thrown.message : String(thrown),
      'This is a fault in Famulus. Call again; if it persists, reload the tab and report it.',
    );
  }

  toJSON(): FailureData {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}
