// The viewer's shadow tree. It is built node by node and styled by a constructed sheet, because
// a strict content security policy forbids inline styles and may forbid HTML strings.

import { scaleColour } from "../paint.js";
import type { Box, Size } from "../results.js";

const STYLES = /* css */ `
  :host {
    display: inline-flex;
    flex-direction: column;
    max-width: 100%;
    vertical-align: top;
    color: var(--cmmh-text, inherit);
    background: var(--cmmh-background, transparent);
    font: var(--cmmh-font, 0.875rem / 1.4 system-ui, sans-serif);
  }
  :host([hidden]), [hidden] { display: none !important; }
  :focus-visible { outline: 2px solid var(--cmmh-accent, #2563eb); outline-offset: 2px; }

  /* One empty box asks for the picture's width but can shrink, and the other for its height. */
  .frame { position: relative; flex: 1 1 auto; min-height: 0; }
  .frame::before { content: ""; display: grid; grid-template-columns: minmax(0, var(--width)); }
  .frame::after { content: ""; display: block; padding-top: calc(100% / var(--box-ratio)); }
  .frame::before, .frame::after { pointer-events: none; }
  .room { position: absolute; inset: 0; display: grid; place-content: center; container-type: size; }
  /* The picture alone decides the width. */
  .controls { position: relative; flex: none; contain: inline-size; }

  [part="stage"] {
    position: relative;
    width: min(100cqw, 100cqh * var(--ratio));
    aspect-ratio: var(--ratio);
    overflow: hidden;
    border-radius: var(--cmmh-radius, 8px);
    background: #8882;
    cursor: crosshair;
  }
  canvas, img { position: absolute; inset: 0; width: 100%; height: 100%; }
  ::slotted(*) { position: absolute !important; inset: 0; width: 100% !important; height: 100% !important; margin: 0 !important; }
  progress { position: absolute; inset: auto 0 0; width: 100%; height: 6px; }
  progress, input { accent-color: var(--cmmh-accent, #2563eb); }

  [part="tools"], [part="views"], [part="scales"] { display: flex; flex-wrap: wrap; margin-top: 0.6em; }
  [part="tools"], [part="views"] { gap: 0.3em; }
  [part="scales"] { gap: 0.4em 1.5em; font-variant-numeric: tabular-nums; }
  button {
    min-height: 2.2em;
    padding: 0 0.8em;
    border: 1px solid #8886;
    border-radius: var(--cmmh-radius, 8px);
    color: inherit;
    background: none;
    font: inherit;
    cursor: pointer;
  }
  button:disabled { opacity: 0.4; cursor: default; }
  button[aria-pressed="true"] {
    border-color: transparent;
    color: var(--cmmh-on-accent, #fff);
    background: var(--cmmh-accent, #2563eb);
  }
  label, [part="legend"] { display: flex; align-items: center; gap: 0.6em; }
  label { flex: 1 1 18em; }
  label span { min-width: 9.5em; }
  input { flex: 1; min-width: 0; }
  [part="legend"] span { min-width: 2.2em; }
  [part="legend"] span:first-child { text-align: end; }
  i { width: 8em; height: 0.8em; border-radius: 2px; }
  [part="status"] { min-height: 1lh; margin: 0.5em 0 0; overflow-wrap: anywhere; }
`;

let sheet: CSSStyleSheet | undefined;

/** @internal */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @internal Fills a viewer's shadow root, and returns the parts that change. */
export function buildParts(host: HTMLElement) {
  const [canvas, veil] = [element("canvas"), element("canvas", { hidden: "" })];
  const [slot, photo] = [element("slot", { hidden: "" }), element("img", { alt: "", hidden: "" })];
  const marks = element("canvas", { width: "0" });
  const progress = element("progress", { "aria-label": "Segmenting", hidden: "" });
  const stage = element(
    "div",
    { part: "stage", role: "img", tabindex: "0" },
    slot,
    photo,
    canvas,
    veil,
    marks,
    progress,
  );
  const frame = element("div", { class: "frame" }, element("div", { class: "room" }, stage));
  const button = (text: string) => element("button", { type: "button" }, text);
  const [add, subtract] = [button("Add"), button("Subtract")];
  const [undo, clear] = [button("Undo"), button("Clear")];
  add.setAttribute("aria-pressed", "true");
  undo.disabled = clear.disabled = true;
  const tools = element("div", {
    part: "tools",
    role: "group",
    "aria-label": "Object",
    hidden: "",
  });
  tools.append(add, subtract, undo, clear);
  const views = element("div", { part: "views", role: "group", "aria-label": "View" });

  const [caption, slider] = [element("span"), element("input", { type: "range", min: "0" })];
  const layer = element("label", { part: "slider", hidden: "" }, caption, slider);
  const [low, ramp, high] = [element("span"), element("i"), element("span")];
  const stops = Array.from({ length: 9 }, (_, stop) => scaleColour(stop / 8));
  ramp.style.background = `linear-gradient(to right, ${stops.join()})`;
  const legend = element("div", { part: "legend", hidden: "" }, low, ramp, high);
  const status = element("p", { part: "status", role: "status" });

  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLES);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  const scales = element("div", { part: "scales" }, layer, legend);
  root.append(frame, element("div", { class: "controls" }, tools, views, scales, status));
  return {
    ...{ frame, slot, photo },
    stage,
    canvas,
    veil,
    marks,
    ...{ tools, add, subtract, undo, clear },
    progress,
    views,
    layer,
    caption,
    slider,
    legend,
    low,
    high,
    status,
  };
}

/** @internal */
export type Parts = ReturnType<typeof buildParts>;

/** @internal */
export function show(canvas: HTMLCanvasElement, image: ImageData): void {
  if (canvas.width !== image.width) canvas.width = image.width;
  if (canvas.height !== image.height) canvas.height = image.height;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** Shows an image of a part of the picture in its place, with nothing around it. */
export function showPart(
  canvas: HTMLCanvasElement,
  image: ImageData,
  { session, picture }: { session: Size; picture: Size },
  part?: Box,
): void {
  if (!part || (part.width === session.width && part.height === session.height)) {
    return show(canvas, image);
  }
  const source = document.createElement("canvas");
  show(source, image);
  // Setting the size also clears the canvas.
  [canvas.width, canvas.height] = [picture.width, picture.height];
  const [across, down] = [picture.width / session.width, picture.height / session.height];
  const place = [part.x * across, part.y * down, part.width * across, part.height * down] as const;
  canvas.getContext("2d")?.drawImage(source, ...place);
}
