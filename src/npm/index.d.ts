export interface Options {
    /** The folder that relative paths begin in. By default, this process's. */
    cwd?: string | URL;
    /** By default, this process's environment. */
    env?: Record<string, string | undefined>;
    /** Stops the run, and rejects with an `AbortError`. No file is left half written. */
    signal?: AbortSignal;
}

export interface Result {
    /** 1 if images differ or a golden is missing. */
    status: 0 | 1;
    /** Bytes, since `-o -` writes a PNG here. */
    stdout: Uint8Array;
    /** Warnings and status lines. */
    stderr: string;
}

/**
 * Runs the `tessera` command with these words, which no shell sees. Where the command would exit with status 2, it
 * rejects with an `Error` named `TesseraError`, which has the command's message.
 */
export function run(words: readonly string[], options?: Options): Promise<Result>;
