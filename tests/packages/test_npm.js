// Runs in a project that has installed the package and followed docs/npm.md.
"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const { test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { run } = require("tessera-render");
const { isWindowsRoot, toWindows, wordsFromWindows } = require("tessera-render/paths.js");

const RING = "ring.scene.yaml";

test("standard output carries the bytes that a file would", async () => {
    const { stdout } = await run(["render", RING, "-o", "-"]);
    assert.deepEqual(stdout, fs.readFileSync("ring.png"));
});

test("a changed picture is status 1, with a report", async () => {
    const { status } = await run(["test", RING, "--set", "objects.0.material.color=[1, 0, 0]", "--out", "new/report"]);
    assert.equal(status, 1);
    assert.ok(fs.existsSync("new/report/index.html"));
});

test("words are text, and paths begin in cwd", async () => {
    await run(["render", `../${RING}`, "--size", "8x8", "-o", "$(a) 'é'/*.png"], { cwd: "scenes" });
    assert.ok(fs.existsSync("scenes/$(a) 'é'/*.png"));
});

test("errors name the file and the cause", async () => {
    await assert.rejects(run(["render", "absent.obj"]), { name: "TesseraError", message: /absent\.obj.*No such file/ });
    await assert.rejects(run(["render", RING, "-o", `${RING}/a.png`]), { message: /cannot write: Not a directory/ });
});

test("a format that is left out says so", async () => {
    fs.writeFileSync("model.fbx", "");
    await assert.rejects(run(["render", "model.fbx"]), { message: /npm package leave it out/ });
    await assert.rejects(run(["render", "draco.glb"]), { message: /Draco.*npm package leaves it out/ });
});

test("more than its memory holds is an error", async () => {
    const words = ["render", RING, "--size", "16384x16384", "--aov", "normal,albedo", "-o", "huge.exr"];
    await assert.rejects(run(words), { name: "TesseraError", message: /memory/ });
});

test("an abort rejects", async () => {
    await assert.rejects(run(["render", RING], { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("Ctrl-C ends it, and leaves only whole files", async () => {
    const words = ["render", RING, "--frames", "0-9999", "-o", "frames/####.png"];
    const child = spawn(process.execPath, [require.resolve("tessera-render/cli.js"), ...words], { stdio: "ignore" });
    const ended = once(child, "close");
    while (!fs.existsSync("frames/0002.png") && child.exitCode === null) {
        await sleep(10);
    }
    child.kill("SIGINT");
    assert.deepEqual(await ended, [null, "SIGINT"]);
    assert.deepEqual(fs.readdirSync("frames").filter((name) => !/^\d{4}\.png$/.test(name)), []);
});

test("it carries the notices of its libraries", () => {
    const notices = fs.readFileSync(require.resolve("tessera-render/NOTICES"), "utf8");
    for (const library of ["emscripten", "expat", "libjpeg-turbo", "libwebp", "openexr", "zlib"]) {
        assert.match(notices, new RegExp(`^${library}, from Debian`, "m"));
    }
});

test("Windows's paths reach the command with slashes", () => {
    const words = ["C:\\a\\b.yaml:day", "a\\b", "--out=d:/r", "\\\\host\\share\\a", "--set", 'name="a\\n"'];
    const expected = ["/C:/a/b.yaml:day", "a/b", "--out=/d:/r", "//host/share/a", "--set", 'name="a\\n"'];
    assert.deepEqual(wordsFromWindows(words), expected);
});

test("the command's paths reach Windows with their drives", () => {
    const paths = ["/C:/a/b", "/C:", "a/b", "//host/share/a", "/C:/scenes/D:\\models\\a.obj"];
    assert.deepEqual(paths.map(toWindows), ["C:/a/b", "C:/", "a/b", "//host/share/a", "D:/models\\a.obj"]);
    assert.ok(["C:/", "//host", "//host/share"].every(isWindowsRoot));
    assert.ok(!["C:/a", "//host/share/a", "a"].some(isWindowsRoot));
});
