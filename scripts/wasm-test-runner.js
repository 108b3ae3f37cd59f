// What cargo runs each wasm test binary with: wasm-bindgen-test-runner, which drives the browser
// through chromedriver as webdriver.json says. Without chromedriver, we open its page ourselves.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import which from "which";

import { launchChromium } from "./chromium.js";
import { run } from "./shell.js";
import { wasmTestRunner } from "./toolchain.js";

const SECONDS = 300;
const runner = wasmTestRunner();
const args = process.argv.slice(2);

async function runWithoutDriver() {
  const browser = await launchChromium();
  const server = spawn(runner, args, {
    env: { ...process.env, NO_HEADLESS: "1", WASM_BINDGEN_TEST_ADDRESS: "127.0.0.1:0" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    for await (const line of createInterface(server.stdout)) {
      const [url] = /http:\S+/.exec(line) ?? [];
      if (!url) continue;
      const page = await browser.newPage();
      await page.goto(url);
      const output = page.locator("#output", { hasText: "test result: " });
      const report = await output.innerText({ timeout: SECONDS * 1000 });
      console.log(report);
      return report.includes("test result: ok");
    }
    return false;
  } finally {
    server.kill();
    await browser.close();
  }
}

const CHROMEDRIVER = process.env.CHROMEDRIVER ?? which.sync("chromedriver", { nothrow: true });
if (CHROMEDRIVER) {
  const env = { ...process.env, CHROMEDRIVER, WASM_BINDGEN_TEST_TIMEOUT: String(SECONDS) };
  run(runner, args, { env });
} else if (!(await runWithoutDriver())) {
  process.exitCode = 1;
}
