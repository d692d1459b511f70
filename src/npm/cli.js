#!/usr/bin/env node
// The `tessera` command.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const { wordsFromWindows } = require("./paths.js");
const start = require("./tessera.js");

const PAGE_BYTES = 2 ** 16;
const MOST_PAGES = 2 ** 16 - 1; // so that the size fits in 32 bits

// All of the memory is there from the start, and costs nothing until it is touched. If it grew, a thread could be
// handed an address before V8 had told it the new size.
const pages = Math.min(MOST_PAGES, Math.floor(os.totalmem() / PAGE_BYTES));
const words = process.argv.slice(2);

// Node's own status for these is 1, which would say that pictures differ.
process.on("uncaughtException", (error) => {
    fs.writeSync(2, `WebAssembly stopped: ${error.message}\n`);
    process.exit(2);
});

if (process.stderr.isTTY) {
    process.env.COLUMNS = String(process.stderr.columns);
}

start({
    arguments: process.platform === "win32" ? wordsFromWindows(words) : words,
    wasmBinary: fs.readFileSync(require.resolve("./tessera.wasm")),
    wasmMemory: new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }),
    preRun: [({ ENV }) => Object.assign(ENV, process.env)],
    onExit: (status) => process.exit(status),
}).then((program) => {
    for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
        process.once(signal, () => program._raise(os.constants.signals[signal]));
    }
});
