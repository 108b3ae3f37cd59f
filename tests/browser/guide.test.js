import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openPackage } from "../support/browser.js";
import { example, PHOTO, scripts } from "../support/guide.js";

test("the embedding guide's scripts hold, under the guide's strict policy", async (t) => {
  const page = await openPackage(t, {
    headers: { "Content-Security-Policy": example("policy").trim() },
    intercept({ url }, response) {
      if (url === "/photo.png") return response.end(readFileSync(PHOTO));
      const script = scripts[/^\/example-(\d+)$/.exec(url)?.[1]]?.replace(
        '"cmmh"',
        '"/pkg/index.js"',
      );
      return script && response.writeHead(200, { "content-type": "text/javascript" }).end(script);
    },
  });
  page.on(
    "console",
    (message) => message.type() === "assert" && page.errors.push(message.location()),
  );

  assert.ok(scripts.length > 0);
  for (const index of scripts.keys()) {
    await page.evaluate(async (index) => void (await import(`/example-${index}`)), index);
  }
  assert.deepEqual(page.errors, []);
});
