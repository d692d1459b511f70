// Helpers for the scripts that check.sh adds to a page.

const HOSTILE = "scenes/z<img src=x onerror=alert(1)>&amp;\"'.scene.yaml";
const find = (selector) => document.querySelector(selector);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const shownCanvases = () => [...document.querySelectorAll("canvas")].filter((canvas) => canvas.offsetParent);
let checks = 0;

function expect(what, actual, expected) {
  checks++;
  if (String(actual) !== String(expected)) throw new Error(`${what}: ${actual}, not ${expected}`);
}

// At a share of the canvas's width and height.
function colorAt(canvas, x, y) {
  return [...canvas.getContext("2d").getImageData(canvas.width * x, canvas.height * y, 1, 1).data.slice(0, 3)];
}

function setControl(selector, value, event) {
  find(selector).value = value;
  find(selector).dispatchEvent(new Event(event));
}

function run(steps) {
  const fail = (error) => (document.title = `FAILED ${error.message}`);
  addEventListener("error", fail);
  addEventListener("load", () => steps().then(() => {
    expect("outside files", document.querySelectorAll("[href], [src]:not([src^='data:'])").length, 0);
    if (!document.title.startsWith("FAILED")) document.title = `passed ${checks} checks`;
  }).catch(fail));
}
