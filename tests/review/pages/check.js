// Makes reports and sweeps, and works them with a real mouse, keys and fingers in each browser.
// Usage: node check.js TESSERA WORK_FOLDER BROWSER...    (screenshots are left in the folder)
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const puppeteer = require("puppeteer-core");
const { makePages } = require("./inputs.js");
const { Tab } = require("./tab.js");

const CHECKS = { ...require("./report.js"), ...require("./sweep.js") };

function launch(program) {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$1"', "sh", program], { encoding: "utf8" }).trim();
  if (program.includes("firefox")) return puppeteer.launch({ browser: "firefox", executablePath });
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  if (process.getuid() === 0) args.push("--no-sandbox"); // Chromium does not start as root without it
  return puppeteer.launch({ executablePath, args });
}

async function checkIn(program) {
  const browser = await launch(program);
  const tab = new Tab(await browser.newPage(), path.basename(program));
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      await check(tab);
      assert.deepEqual(tab.errors.splice(0), []);
      console.log(`passed  ${program}: ${name}`);
    } catch (error) {
      console.log(`FAILED  ${program}: ${name}\n${error.stack}`);
      process.exitCode = 1;
    }
  }
  await browser.close();
}

async function main([tessera, folder, ...programs]) {
  process.env.PATH = `${path.dirname(path.resolve(tessera))}:${process.env.PATH}`;
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  process.chdir(folder);
  makePages();
  for (const program of programs) await checkIn(program);
}

main(process.argv.slice(2));
