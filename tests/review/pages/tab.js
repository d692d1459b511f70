// A browser's tab, seen as a user sees it.
"use strict";

const assert = require("node:assert/strict");
const { setTimeout: pause } = require("node:timers/promises");
const { pathToFileURL } = require("node:url");
const { isDeepStrictEqual } = require("node:util");

const PATIENCE_MS = 5000;

class Tab {
  constructor(page, browserName) {
    Object.assign(this, { page, browserName, errors: [] });
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  async open(file, { width = 1360, height = 860 } = {}) {
    await this.page.goto("about:blank");
    await this.page.setViewport({ width, height });
    await this.page.goto(pathToFileURL(file).href);
    assert.equal(await this.count("[href], [src]:not([src^='data:'])"), 0, "the page names an outside file");
  }

  // Waits for `read` to give `expected`.
  async expect(read, expected) {
    const deadline = Date.now() + PATIENCE_MS;
    let actual = await read();
    while (!isDeepStrictEqual(actual, expected) && Date.now() < deadline) actual = await pause(30).then(read);
    assert.deepEqual(actual, expected);
  }

  expectText(selector, expected) {
    return this.expect(() => this.texts(selector), [expected]);
  }

  // Of the elements that are shown.
  texts(selector) {
    return this.page.$$eval(selector, (all) => all.filter((each) => each.checkVisibility()).map((each) => each.textContent));
  }

  count(selector) {
    return this.page.$$eval(selector, (all) => all.length);
  }

  value(selector) {
    return this.page.$eval(selector, (control) => control.value);
  }

  box(selector) {
    return this.page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
  }

  // At shares of its width and height, once it is in view.
  async place(selector, across = 0.5, down = 0.5) {
    await this.page.$eval(selector, (element) => element.scrollIntoView({ block: "nearest" }));
    const { x, y, width, height } = await this.box(selector);
    return [Math.round(x + across * width), Math.round(y + down * height)];
  }

  // For each canvas that is shown, at shares of its size plus an offset in pixels.
  colors(across, down, offset = 0) {
    return this.page.$$eval("canvas", (all, x, y, more) => all.filter((canvas) => canvas.offsetParent).map((canvas) =>
      [...canvas.getContext("2d").getImageData(canvas.width * x + more, canvas.height * y, 1, 1).data.slice(0, 3)]),
    across, down, offset);
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 2 });
    await this.page.mouse.up();
  }

  // Each finger goes from its first place to its second.
  async touch(...fingers) {
    const held = [];
    for (const [from] of fingers) held.push(await this.page.touchscreen.touchStart(...from));
    for (const [index, [, to]] of fingers.entries()) if (to) await held[index].move(...to);
    for (const finger of held) await finger.end();
  }

  // The pixel that the readout names.
  async pickedPixel() {
    await this.expect(async () => (await this.value(".readout")).startsWith("("), true);
    return (await this.value(".readout")).match(/\d+/g).slice(0, 2).map(Number);
  }

  async expectNoOverflow() {
    const overflowing = await this.page.$$eval("html, .card, .scroller", (all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className || each.tagName));
    assert.deepEqual(overflowing, []);
  }

  photograph(name) {
    return this.page.screenshot({ path: `${name}.${this.browserName}.png`, fullPage: true });
  }
}

module.exports = { Tab };
