// The page of `sweep`. Its twelve rows go from no AO, through discs, to the reference's own settings.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { HOSTILE, pixelOfFile } = require("./inputs.js");

const SWEEP = "sweep/index.html";
const point = (index) => `.point[data-row="${index}"] circle`;
const rowsInFile = () => JSON.parse(fs.readFileSync("sweep/sweep.json")).rows;
const nameOf = (index) => `${index + 1}. ${Object.entries(rowsInFile()[index].settings).map((pair) => pair.join("=")).join(" ")}`;

// In 8 bits. A PFM's rows run from the bottom.
function referenceAo(x, y) {
  const file = fs.readFileSync("sweep/reference.ao.pfm");
  return Math.round(255 * file.readFloatLE(file.length - 4 * 48 * (y + 1) + 4 * x));
}

async function expectChosen(tab, index, layer) {
  await tab.expect(() => tab.value("#row"), nameOf(index));
  assert.equal(await tab.value("#layer"), layer);
  assert.deepEqual(await tab.texts("tr.chosen td:first-child"), [String(index + 1)]);
  assert.equal(await tab.count(`.chosen[data-row="${index}"]`), 1);
  assert.equal((await tab.texts("#figures dd"))[0], rowsInFile()[index].mae.toFixed(4));
  assert.match((await tab.texts(".legend"))[0], layer === "ao" ? /^AO error/ : /^Colour error/);
}

module.exports = {
  async "every point can be named and clicked, and no error is drawn at zero"(tab) {
    await tab.open(SWEEP);
    await tab.expectText("header .name", HOSTILE);
    await tab.photograph("sweep");
    assert.deepEqual((await tab.texts("#key span")).slice(0, 4), ["ao.method=none", "ao.method=disc", "ao.method=traced", "unbeaten"]);
    for (let index = 0; index < 12; index++) {
      await tab.page.mouse.click(...(await tab.place(point(index))));
      await tab.expectText("#pointed", nameOf(index));
      assert.equal(await tab.value("#row"), nameOf(index));
    }
    assert.equal(rowsInFile()[11].mae, 0);
    assert.equal((await tab.texts(".error-tick"))[0], "0");
    assert.ok(Math.abs((await tab.place(point(11)))[1] - (await tab.place(".error-tick"))[1]) <= 2);
  },

  async "the table is whole, leads with the verdict, and sorts"(tab) {
    await tab.open(SWEEP);
    await tab.expectNoOverflow();
    const rows = rowsInFile();
    assert.match((await tab.texts("#verdict"))[0], new RegExp(`^Recommended: row ${rows.findIndex((row) => row.recommended) + 1},`));
    assert.ok((await tab.box("tbody tr:last-child")).bottom < (await tab.box("#rows")).bottom);
    assert.equal(await tab.count("#references"), 0);

    const total = (await tab.texts("th")).indexOf("Total ms") + 1;
    const byTime = rows.map((row, index) => [row.ao_ms + row.render_ms, String(index + 1)]).sort((a, b) => a[0] - b[0]).map((pair) => pair[1]);
    await tab.page.click(`th:nth-child(${total}) button`);
    await tab.expect(() => tab.texts("td:first-child"), byTime);
    await tab.page.click(`th:nth-child(${total}) button`);
    await tab.expect(() => tab.texts("td:first-child"), byTime.reverse());
  },

  async "rows with different references say so, and an outside image has only its layer"(tab) {
    await tab.open("cameras/index.html");
    await tab.expectNoOverflow();
    assert.match((await tab.texts("#references"))[0], /^These rows have 3 different references/);
    assert.deepEqual((await tab.texts("td.name")).slice(0, 2), ["30", "<b>&lt"]);
    await tab.page.select("#layer", "color");
    await tab.page.click("tbody tr:last-child");
    await tab.expect(() => tab.value("#layer"), "ao");
    await tab.page.keyboard.press("z");
    const [x, y] = await tab.pickedPixel();
    await tab.expectText(".readout", `(${x}, ${y})   Reference: ${referenceAo(x, y)}   Row 3: ${referenceAo(x, y)}`);
    await tab.photograph("cameras");
  },

  async "menus, viewer, heat map and values agree after another row, another layer and Back"(tab) {
    await tab.open(SWEEP);
    await tab.page.click("tbody tr");
    await tab.page.keyboard.press("4");
    await tab.page.keyboard.press("z");
    const [x, y] = await tab.pickedPixel();
    const expectFirstRow = async () => {
      await expectChosen(tab, 0, "ao");
      await tab.expectText(".readout", `(${x}, ${y})   Reference: ${referenceAo(x, y)}   Row 1: 255`);
      assert.deepEqual(await tab.colors(0.5, 0.5, 4), [[255, 255, 176]]);
    };
    await expectFirstRow();

    await tab.page.select("#row", nameOf(11));
    await expectChosen(tab, 11, "ao");
    assert.deepEqual(await tab.colors(0.5, 0.5, 4), [[0, 0, 0]]);
    await tab.page.select("#layer", "color");
    await expectChosen(tab, 11, "color");
    const color = pixelOfFile("sweep/reference.png", x, y).join(" ");
    await tab.expectText(".readout", `(${x}, ${y})   Reference: ${color}   Row 12: ${color}`);

    await tab.page.evaluate(() => history.go(-2));
    await expectFirstRow();
    await tab.page.select("#layer", "color");
    await tab.page.reload();
    await expectChosen(tab, 0, "color");
  },

  async "a sweep fits a phone"(tab) {
    await tab.open(SWEEP, { width: 390, height: 800 });
    await tab.expectNoOverflow();
    assert.ok((await tab.texts("th")).includes("Total ms"));
    await tab.touch([await tab.place(point(5))]);
    await tab.expect(() => tab.value("#row"), nameOf(5));
    await tab.photograph("sweep-phone");
  },
};
