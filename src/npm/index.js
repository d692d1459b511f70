"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { buffer, text } = require("node:stream/consumers");

/**
 * A process of its own gives each run a working folder, and returns its memory at the end.
 * @type {typeof import("./index.d.ts").run}
 */
exports.run = async (words, { cwd, env, signal } = {}) => {
    const child = spawn(process.execPath, [require.resolve("./cli.js"), ...words], {
        cwd,
        env,
        signal,
        stdio: ["ignore", "pipe", "pipe"],
    });
    const [[status, cause], stdout, stderr] = await Promise.all([
        once(child, "close"),
        buffer(child.stdout),
        text(child.stderr),
    ]);
    if (status !== 0 && status !== 1) {
        const message = stderr.trim() || `tessera ended with ${cause ?? `status ${status}`}`;
        throw Object.assign(new Error(message), { name: "TesseraError" });
    }
    return { status, stdout, stderr };
};
