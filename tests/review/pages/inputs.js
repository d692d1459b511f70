// The scenes and images that the checks need, and the pages that Tessera makes of them.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { PNG } = require("pngjs");

const FAILURES = 19;
const HOSTILE = "scenes/z<img src=x onerror=alert(1)>&amp;\"'$(x).scene.yaml";

// The one pixel in which each pair of images differs, before and after.
const SPOT = [5, 3];
const SPOT_VALUES = {
  "clear.png": [[203, 203, 206, 15], [203, 203, 207, 15]],
  "deep.png": [[40000, 300, 7, 65535], [40001, 300, 7, 65535]],
  "light.exr": [[12.5, 0.1, -3], [1250.25, 0.1, -3]],
};

function tessera(status, ...words) {
  const result = spawnSync("tessera", [...words, "--quiet"], { encoding: "utf8" });
  assert.equal(result.status, status, result.stderr);
}

// The larger the number, the more its background changes. The hostile name has the largest change of all.
function writeScenes(changed) {
  const write = (path, red) => fs.writeFileSync(path, JSON.stringify({
    image: { width: 96, height: 64, background: `#${(changed ? red : 16).toString(16)}2030` },
    camera: { position: [0, 2, 4], target: [0, 0.7, 0] },
    ao: { method: "none" },
    objects: [{ shape: "plane", size: [2, 2] }, { shape: "sphere", translate: [0, 0.5, 0] }],
  }));
  for (let number = 0; number < FAILURES; number++) write(`scenes/room-${number}.scene.yaml`, 16 + 6 * number);
  write(HOSTILE, 144);
}

function spotted(Samples, value) {
  const samples = Samples.from({ length: 12 * 8 * value.length }, (_, index) => (index * 37) % 251);
  samples.set(value, (SPOT[1] * 12 + SPOT[0]) * value.length);
  return samples;
}

function encodePng(samples) {
  const image = { width: 12, height: 8, data: Buffer.from(samples.buffer) };
  return PNG.sync.write(image, { bitDepth: 8 * samples.BYTES_PER_ELEMENT });
}

// Uncompressed scan lines of floats.
function encodeExr(samples) {
  const bytes = (Type, ...values) => Buffer.from(Type.from(values).buffer);
  const words = (...values) => bytes(Int32Array, ...values);
  const attribute = (name, type, value) => Buffer.concat([Buffer.from(`${name}\0${type}\0`), words(value.length), value]);
  const channels = [..."BGR"].flatMap((name) => [Buffer.from(`${name}\0`), words(2, 0, 1, 1)]);
  const header = Buffer.concat([
    words(20000630, 2),
    attribute("channels", "chlist", Buffer.concat([...channels, Buffer.of(0)])),
    attribute("compression", "compression", Buffer.of(0)),
    attribute("dataWindow", "box2i", words(0, 0, 11, 7)),
    attribute("displayWindow", "box2i", words(0, 0, 11, 7)),
    attribute("lineOrder", "lineOrder", Buffer.of(0)),
    attribute("pixelAspectRatio", "float", bytes(Float32Array, 1)),
    attribute("screenWindowCenter", "v2f", words(0, 0)),
    attribute("screenWindowWidth", "float", bytes(Float32Array, 1)),
    Buffer.of(0),
  ]);
  const lines = Array.from({ length: 8 }, (_, y) => {
    const planes = [2, 1, 0].flatMap((channel) => Array.from({ length: 12 }, (_, x) => samples[(y * 12 + x) * 3 + channel]));
    return Buffer.concat([words(y, 4 * planes.length), bytes(Float32Array, ...planes)]);
  });
  const offsets = lines.map((line, y) => words(header.length + 8 * lines.length + y * line.length, 0));
  return Buffer.concat([header, ...offsets, ...lines]);
}

function makeImageDiff() {
  ["before", "after"].forEach((folder, side) => {
    fs.mkdirSync(folder);
    fs.writeFileSync(`${folder}/clear.png`, encodePng(spotted(Uint8Array, SPOT_VALUES["clear.png"][side])));
    fs.writeFileSync(`${folder}/deep.png`, encodePng(spotted(Uint16Array, SPOT_VALUES["deep.png"][side])));
    fs.writeFileSync(`${folder}/light.exr`, encodeExr(spotted(Float32Array, SPOT_VALUES["light.exr"][side])));
  });
  tessera(1, "diff", "before", "after", "--html", "images.html");
}

function makeModelDiff() {
  const pyramid = (tip) => `v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 ${tip}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n`;
  fs.writeFileSync("short.obj", pyramid(1));
  fs.writeFileSync("long.obj", pyramid(2));
  tessera(1, "diff", "short.obj", "long.obj", "--size", "64x64", "--views", "iso,left", "--json", "models.json", "--html", "models.html");
}

function makePages() {
  fs.mkdirSync("scenes");
  writeScenes(false);
  tessera(0, "test", "scenes", "--update");
  writeScenes(true);
  tessera(1, "test", "scenes", "--out", "report");
  makeImageDiff();
  makeModelDiff();
  tessera(0, "sweep", HOSTILE, "--vary", "ao.method=none,disc,traced", "--vary", "ao.quality=draft,low,high,ultra",
    "--size", "48x32", "--samples", "1", "--target-error", "0.03", "--out", "sweep");
  tessera(0, "sweep", HOSTILE, "--vary", "camera.fov=30,50", "--vary", "objects.0.name=<b>&lt", "--size", "48x32",
    "--samples", "1", "--against", "engine=sweep/reference.ao.pfm", "--out", "cameras");
}

// As the file has it, by a decoder that is not ours.
function pixelOfFile(path, x, y) {
  const { width, data } = PNG.sync.read(fs.readFileSync(path));
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
}

module.exports = { FAILURES, HOSTILE, SPOT, SPOT_VALUES, makePages, pixelOfFile };
