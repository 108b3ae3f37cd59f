// A link gives the same view.

import assert from "node:assert/strict";
import { test } from "node:test";

import { openSite } from "../support/browser.js";
import { bands, button, openFiles, openPage, press, settled, WIDE } from "../support/page.js";

const PLACES = [
  "mode=work",
  "mode=inspect",
  "mode=tune",
  ...Array.from({ length: 12 }, (_, step) => `mode=teach&step=${step}`),
];
/** The name of a new class is a draft, and not part of the view. */
const CONTROLS =
  "main :is(input:not([type=file], [type=text], [list]), select, [role=slider]):visible:not(:disabled)";

/** Park and Miller's generator. */
const seeded = (seed) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;

const ready = async (page) => {
  await page.locator("main").waitFor();
  await (page.url().includes("mode=tune")
    ? page.locator("[data-figure] canvas").first().waitFor()
    : settled(page));
};

/** What each control is set to, and what the picture's caption, place and equations are. */
async function stateOf(page) {
  const controls = await page.locator(CONTROLS).evaluateAll((all) =>
    all.map((one) => {
      const name = one.ariaLabel ?? one.labels?.[0]?.textContent;
      return `${name}: ${/radio|checkbox/.test(one.type) ? one.checked : (one.value ?? one.ariaValueNow)}`;
    }),
  );
  const grounds = await page
    .locator(".ground")
    .evaluateAll((all) =>
      all
        .map((one) => one.getBoundingClientRect())
        .map(({ x, width }) => [x, width].map((n) => Math.round(n / 8))),
    );
  return {
    controls,
    grounds,
    texts: await page.locator(".caption, [data-live]").allTextContents(),
  };
}

/** It runs in the page. A slider moves only a little, since some of their ends take minutes. */
function setControl(control, share) {
  if (control.role === "slider") {
    const key = share < 0.5 ? "ArrowLeft" : "ArrowRight";
    return control.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }
  if (/radio|checkbox/.test(control.type)) return share < 0.5 && control.click();
  if (control.options) control.selectedIndex = Math.floor(share * control.options.length);
  else if (control.type === "color") control.value = "#3a7f12";
  else if (control.step === "any") control.value = control.valueAsNumber * (0.9 + 0.2 * share);
  else control.stepUp(Math.round(8 * share) - 4);
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
}

for (const [index, place] of PLACES.entries()) {
  test(`with its controls set at random, the link to ${place} gives the same view`, async (t) => {
    const random = seeded(1000003 * (index + 1));
    const page = await openSite(t, { at: `#${place}`, context: WIDE });
    await ready(page);
    for (const fold of await page
      .locator("details:not([open]) > summary:visible")
      .all()
      .then((all) => all.reverse()))
      await fold.click();
    for (let at = 0; at < (await page.locator(CONTROLS).count()); at++) {
      await page.locator(CONTROLS).nth(at).evaluate(setControl, random());
      await ready(page);
    }
    if (place !== "mode=tune") await press(page, "Zoom in");
    await page.mouse.move(0, 0);
    // The address follows once the controls have rested.
    await page.waitForTimeout(1000);
    await ready(page);

    const other = await openSite(t, { at: new URL(page.url()).hash, context: WIDE });
    await ready(other);
    await other.waitForTimeout(500);
    await ready(other);
    assert.deepEqual(await stateOf(other), await stateOf(page), page.url());
    assert.deepEqual([page.errors, other.errors], [[], []]);
  });
}

test("a link to someone's own picture says that it shows another", async (t) => {
  const [sender, recipient] = [await openPage(t), await openPage(t)];
  for (const [page, name] of [
    [sender, "theirs.png"],
    [recipient, "mine.png"],
  ]) {
    await openFiles(page, [bands(name)]);
    await page.waitForURL(/picture=/);
  }
  await recipient.evaluate((hash) => (location.hash = hash), new URL(sender.url()).hash);
  await recipient.getByText("cannot bring its sender’s picture").waitFor();
});

test("Page Down advances from a slider, and the browser's Back returns a step", async (t) => {
  const page = await openPage(t, { at: "#mode=teach&step=3" });
  await page.getByRole("slider", { name: "Hypothesis", exact: true }).press("PageDown");
  await page.waitForURL(/step=4/);
  await button(page, "Next").click();
  await page.waitForURL(/step=5/);
  await page.goBack();
  await page
    .getByRole("button", { name: /^Step 4/ })
    .and(page.locator("[aria-current]"))
    .waitFor();
});
