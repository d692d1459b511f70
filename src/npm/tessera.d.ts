// What cli.js uses of the module that Emscripten writes.
declare function start(settings: {
    arguments: string[];
    wasmBinary: Uint8Array;
    wasmMemory: WebAssembly.Memory;
    preRun: ((program: { ENV: Record<string, string> }) => void)[];
    onExit: (status: number) => void;
}): Promise<{ _raise(signal: number): number }>;

export = start;
