// Finds and starts Chromium or Chrome, for the tests and the benchmark.

import { existsSync } from "node:fs";

import { chromium } from "playwright-core";
import which from "which";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** The browser's path, or undefined if there is none. */
function findChromium() {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return process.env.CHROME_BIN ?? onPath ?? PLACES.find(existsSync);
}

/** @param {string[]} [flags] */
export function launchChromium(flags = []) {
  const executablePath = findChromium();
  if (!executablePath)
    throw new Error("Install Chromium or Chrome, or set CHROME_BIN to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}
