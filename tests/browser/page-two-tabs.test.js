// A model test. Two tabs act at the same time, in seeded rounds, and after each round the objects
// that they list are compared with those of the round before.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  bands,
  button,
  keepAs,
  listed,
  onScreen,
  openBands,
  saved,
  secondTab,
  settled,
} from "../support/page.js";
import { random } from "../support/scenes.js";

const ROUNDS = 250;
/** For each tab in each round. */
const STEPS = 4;

const OFTEN = { click: 6, keep: 12, bin: 14, undo: 8, redo: 4, import: 1 };
const KINDS = Object.entries(OFTEN).flatMap(([kind, times]) => Array(times).fill(kind));

/** Runs in a tab. It makes the events that a user would, without waiting for their effects. */
async function perform([steps, className, work]) {
  const send = (selector, event) => document.querySelector(selector)?.dispatchEvent(event);
  const press = (key, ctrlKey) =>
    send(".surface", new KeyboardEvent("keydown", { key, ctrlKey, bubbles: true }));
  const actions = {
    click: ({ spot: [clientX, clientY] }) =>
      send(".surface", new MouseEvent("click", { clientX, clientY })),
    keep(step) {
      actions.click(step);
      document.querySelector("[list=class-names]").value = className;
      send("[list=class-names]", new Event("input"));
      press("k");
    },
    bin: ({ id }) => send(`[aria-label="Remove object ${id}"]`, new MouseEvent("click")),
    undo: () => press("z", true),
    redo: () => press("y", true),
    import() {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.fromBase64(work)], "work.cmmh"));
      send("body", new DragEvent("drop", { bubbles: true, dataTransfer }));
    },
  };
  for (const step of steps) {
    await new Promise((resume) => setTimeout(resume, step.pause));
    actions[step.kind]?.(step);
  }
  const isDone = () =>
    document.querySelector(".stage[aria-busy=false]") &&
    document.querySelector(".panel").textContent.includes("kept in this browser");
  do await new Promise((resume) => setTimeout(resume, 5));
  while (!isDone());
}

/** One tab, and what the model knows of it. Its objects are of the class that has its name. */
class Tab {
  /** The objects that this tab's undo or redo may take away: it made them, or it removed them. */
  reachable = new Set();
  /** The steps of the present round. */
  steps = [];

  constructor(name, page, seed) {
    Object.assign(this, { name, page, next: random(seed) });
  }

  async reload() {
    await this.page.reload();
    await settled(this.page);
    await this.page.keyboard.press("c");
  }

  async playRound(ids, spots, work) {
    const pick = (among) => among[Math.floor(this.next() * among.length)];
    const step = () => ({
      kind: pick(KINDS),
      id: pick(ids),
      spot: pick(spots),
      pause: pick([0, 0, 5, 20]),
    });
    this.steps = Array.from({ length: STEPS }, step);
    // Before a round, the tab has said that everything is kept.
    if (this.next() < 0.05) await this.reload().then(() => (this.steps[0].kind = "reload"));
    for (const { id } of this.those("bin")) this.reachable.add(id);
    await this.page.evaluate(perform, [this.steps, this.name, work]);
  }

  those(...kinds) {
    return this.steps.filter(({ kind }) => kinds.includes(kind));
  }

  did(...kinds) {
    return this.those(...kinds).length;
  }
}

/** The objects that both tabs list, once they agree. */
async function agreed(tabs) {
  for (let tries = 0; ; tries++) {
    const [one, other] = await Promise.all(tabs.map(({ page }) => listed(page)));
    if (String(one) === String(other)) return new Map(one.map(([id, ...rest]) => [id, rest]));
    if (tries === 500) assert.deepEqual(one, other);
    await tabs[0].page.waitForTimeout(20);
  }
}

test(`${2 * ROUNDS * STEPS} interleaved steps in two tabs lose no kept object`, async (t) => {
  const page = await openBands(t);
  const tabs = [new Tab("A", page, 1), new Tab("B", await secondTab(page), 2)];
  const spots = await Promise.all([40, 120, 200].map((x) => onScreen(page, 240, [x, 30])));
  await page.mouse.click(...spots[0]).then(() => keepAs(page, "imported"));
  const work = (await saved(page, "More", "Save work to a file .cmmh")).buffer.toString("base64");

  let before = await agreed(tabs);
  const seen = { gone: 0, added: 0, reloads: 0, imports: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all(tabs.map((tab) => tab.playRound([...before.keys()], spots, work)));
    const after = await agreed(tabs);
    const story = `in round ${round}: ${tabs.map(({ name, steps }) => `${name} ${steps.map(({ kind }) => kind)}`).join("; ")}`;

    for (const [id, object] of before) {
      const explains = (tab) =>
        tab.those("bin").some((step) => step.id === id) ||
        (tab.did("undo", "redo") && tab.reachable.has(id));
      if (after.has(id)) assert.deepEqual(after.get(id), object, `object ${id} changed ${story}`);
      else assert.ok(tabs.some(explains), `object ${id} was lost ${story}`);
      seen.gone += !after.has(id);
    }
    const added = [...after].filter(([id]) => !before.has(id));
    for (const tab of tabs) {
      const own = added.filter(([, [name]]) => name === tab.name);
      if (!tab.did("undo")) assert.ok(own.length >= tab.did("keep"), `a keep failed ${story}`);
      for (const [id, [name]] of added) {
        const mayImport = name === "imported" && tab.did("import", "redo");
        if (name === tab.name || mayImport) tab.reachable.add(id);
      }
      seen.reloads += tab.did("reload");
      seen.imports += tab.did("import");
    }
    seen.added += added.length;
    before = after;
  }

  t.diagnostic(JSON.stringify(seen));
  assert.ok(Object.values(seen).every((count) => count >= 15));
  await tabs[1].page.close();
  await tabs[0].reload();
  assert.deepEqual(await agreed([tabs[0], tabs[0]]), before);
  assert.equal(await button(page, `${bands().name}, ${before.size} objects`).count(), 1);
  assert.deepEqual(page.errors, []);
});
