// The pages of `test` and `diff`.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { FAILURES, HOSTILE, SPOT, SPOT_VALUES, pixelOfFile } = require("./inputs.js");

const REPORT = "report/index.html";
const CHOSEN = ".check h2 .name";
const [BLUE, RED] = [[16, 32, 48], [144, 32, 48]]; // the hostile scene's background, before and after
const room = (number) => `scenes/room-${number}.scene.yaml`;

function readoutFromFiles([x, y]) {
  const stem = `report/${HOSTILE.replace(".scene.yaml", "")}`;
  const [expected, actual] = ["expected", "actual"].map((kind) => pixelOfFile(`${stem}.${kind}.png`, x, y).join(" "));
  return `(${x}, ${y})   Expected: ${expected}   Actual: ${actual}`;
}

module.exports = {
  async "failures are ranked on one screen, and can be filtered and stepped through"(tab) {
    await tab.open(REPORT);
    const ranked = [HOSTILE, ...Array.from({ length: FAILURES - 1 }, (_, index) => room(FAILURES - 1 - index))];
    assert.deepEqual(await tab.texts("#overview .name"), ranked);
    assert.ok((await tab.box("main")).bottom <= 860);
    await tab.photograph("report");

    await tab.page.click("[data-mode=heat]");
    await tab.expect(() => tab.colors(0.3, 0.25), [[255, 219, 122]]); // 128 levels
    await tab.page.click("#next");
    await tab.expectText(CHOSEN, room(18));
    await tab.page.keyboard.press("j");
    await tab.expectText(CHOSEN, room(17));
    await tab.page.click("#previous");
    await tab.expectText(CHOSEN, room(18));
    await tab.expectText(".viewer [aria-pressed=true]", "Heat map");
    await tab.page.evaluate(() => history.back());
    await tab.expectText(CHOSEN, room(17));

    await tab.page.type("#filter", "m-2");
    await tab.expect(() => tab.texts("#overview .name"), [room(2)]);
    await tab.expectText(CHOSEN, room(2));
  },

  async "the command that is copied accepts that change and no other"(tab) {
    await tab.open(REPORT);
    await tab.page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
    await tab.page.click(".accept button");
    const cwd = `accepted-in-${tab.browserName}`;
    fs.cpSync("scenes", `${cwd}/scenes`, { recursive: true });
    const run = async () => execFileSync("sh", ["-c", await tab.page.evaluate(() => window.copied)], { cwd, encoding: "utf8" });
    assert.match(await run(), /^updated {2}scenes\/z<img.*\n1 updated\n/);
    await tab.page.click("#accept-shown");
    assert.match(await run(), new RegExp(`\n${FAILURES - 1} updated, 1 passed\n`));
  },

  async "Zoom to pixel marks it, and gives the values in the files"(tab) {
    await tab.open("images.html");
    for (let left = Object.keys(SPOT_VALUES).length; left > 0; left--) {
      const [name] = await tab.texts(CHOSEN);
      const [before, after] = SPOT_VALUES[name].map((values) => values.join(" "));
      await tab.page.keyboard.press("z");
      await tab.expectText(".readout", `(${SPOT.join(", ")})   Expected: ${before}   Actual: ${after}`);
      await tab.expectText(".scale", "3200%");
      assert.deepEqual((await tab.colors(0.5, 0.5, 17))[0], [255, 255, 255]);
      assert.deepEqual((await tab.colors(0.5, 0.5, 19))[0], [0, 0, 0]);
      if (left === 1) await tab.photograph("pixel");
      await tab.page.keyboard.press("j");
    }
  },

  async "a model's page lists its changes, and has each view"(tab) {
    await tab.open("models.html");
    const [{ changes, views }] = JSON.parse(fs.readFileSync("models.json")).results;
    assert.deepEqual(await tab.texts(".notes li"), changes);
    assert.deepEqual(await tab.texts(".views button"), views.map((view) => view.name));
    await tab.page.click(".views button:last-child");
    await tab.expectText(".metrics > :first-child dd", String(views[1].difference.changed_pixels));
    await tab.page.keyboard.press("z");
    assert.deepEqual(await tab.pickedPixel(), Object.values(views[1].difference.max_delta_at));
    await tab.page.click("[data-zoom=fit]");
    await tab.photograph("models");
  },

  async "dragging the slider's line moves the line, and dragging elsewhere the picture"(tab) {
    await tab.open(REPORT);
    await tab.expect(() => tab.colors(0.3, 0.25), [BLUE, RED]);
    await tab.page.click("[data-mode=flicker]");
    for (const color of [RED, BLUE]) await tab.expect(() => tab.colors(0.3, 0.25), [color]);
    await tab.page.click("[data-mode=slider]");
    await tab.expect(() => tab.colors(0.35, 0.25), [BLUE]);
    await tab.drag(await tab.place("canvas"), await tab.place("canvas", 0.3));
    assert.ok(Math.abs((await tab.value(".split")) - 0.3) < 0.01);
    assert.deepEqual(await tab.colors(0.35, 0.25), [RED]);
    assert.equal(await tab.count(".zoomed"), 0);
    await tab.drag(await tab.place("canvas", 0.6), await tab.place("canvas", 0.7));
    assert.ok(Math.abs((await tab.value(".split")) - 0.3) < 0.01);
    assert.equal(await tab.count(".zoomed"), 1);
  },

  async "keys pan, zoom and pick a pixel"(tab) {
    await tab.open(REPORT);
    const { keyboard } = tab.page;
    await tab.page.focus("canvas");
    await keyboard.press("Enter");
    await tab.expectText(".readout", readoutFromFiles([48, 32]));
    const scale = parseInt(await tab.value(".scale")) / 100;
    await keyboard.press("+");
    await tab.expectText(".scale", `${200 * scale}%`);
    await keyboard.press("ArrowRight");
    await keyboard.press("Enter");
    const x = Math.floor(48 + 48 / (2 * scale));
    await tab.expectText(".readout", readoutFromFiles([x, 32]));
    await keyboard.down("Shift");
    await keyboard.press("ArrowDown");
    await keyboard.up("Shift");
    await tab.expectText(".readout", readoutFromFiles([x, 33]));
  },

  async "on a phone the pictures are wide, and fingers pan, zoom and pick a pixel"(tab) {
    await tab.open(REPORT, { width: 390, height: 800 });
    await tab.expectNoOverflow();
    assert.ok((await tab.box("canvas")).width > 340);
    await tab.photograph("report-phone");
    const [x, y] = await tab.place("canvas");
    const scale = parseInt(await tab.value(".scale"));
    await tab.touch([[x - 30, y], [x - 90, y]], [[x + 30, y], [x + 90, y]]);
    await tab.expect(async () => Math.round(parseInt(await tab.value(".scale")) / scale), 3);
    await tab.touch([[x, y]]);
    const before = await tab.pickedPixel();
    await tab.expectText(".readout", readoutFromFiles(before));
    await tab.touch([[x, y], [x - 100, y]]);
    await tab.touch([[x, y]]);
    await tab.expect(async () => Math.abs((await tab.pickedPixel())[0] - before[0] - 100 / (0.03 * scale)) < 1.5, true);
  },
};
