// Pages for browser tests. Each test file gets one Chromium, and each test its own profile.

import { join } from "node:path";
import { after } from "node:test";

import { launchChromium } from "../../scripts/chromium.js";
import { serve } from "../../scripts/serve.js";
import { root } from "../../scripts/shell.js";

export { root };

const DEADLINE_MS = Number(process.env.CMMH_TEST_SECONDS ?? 480) * 1000;

/** A test file may add flags for its Chromium, before its first test. */
export const browserFlags = [];

let browser;
after(async () => (await browser)?.close());

/** A blank tab that closes with the test. `page.errors` collects console and uncaught errors. */
export async function newPage(t, contextOptions = {}) {
  const context = await (
    await (browser ??= launchChromium(browserFlags))
  ).newContext(contextOptions);
  // `page.evaluate` has no time limit of its own, so a hang would stall the whole run.
  const deadline = setTimeout(() => context.close({ reason: "the test hung" }), DEADLINE_MS);
  t.after(() => (clearTimeout(deadline), context.close()));
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (message) => {
    // The browser asks for an icon by itself.
    const ours = !message.location().url.endsWith("/favicon.ico");
    if (ours && message.type() === "error") page.errors.push(message.text());
  });
  return page;
}

/** A server that closes with the test. */
export async function serveFor(t, folders, options) {
  const server = await serve(folders, options);
  t.after(server.close);
  return server;
}

/**
 * The built site, under a sub-path. `at` is a query or a fragment, `context` has Playwright's
 * options (viewport, hasTouch, colorScheme), and the rest goes to the server.
 *
 * Service workers are blocked unless `context` allows them, so `isolated: false` means one thread.
 */
export async function openSite(t, { at = "", context, ...options } = {}) {
  const server = await serveFor(t, { "/site/": join(root, "dist") }, options);
  const page = await newPage(t, { serviceWorkers: "block", ...context });
  await page.goto(`${server.url}site/${at}`);
  return page;
}

/**
 * An empty page with the built package as the global `cmmh`, and tests/support/scenes.js as
 * `scenes`. The site's samples are under /samples/, and `folders` adds more.
 */
export async function openPackage(t, { folders, context, ...options } = {}) {
  const served = {
    "/": join(root, "tests/support"),
    "/pkg/": join(root, "pkg"),
    "/samples/": join(root, "www/app/public/samples"),
    ...folders,
  };
  const server = await serveFor(t, served, options);
  const page = await newPage(t, context);
  await page.goto(`${server.url}blank.html`);
  await page.evaluate(async () => {
    globalThis.cmmh = await import("/pkg/index.js");
    globalThis.scenes = await import("/scenes.js");
  });
  return page;
}
