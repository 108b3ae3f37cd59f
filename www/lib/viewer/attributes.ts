// A viewer's attributes as options and view names.

import { CmmhError } from "../errors.js";
import { type Options, optionSpecs } from "../options.js";
import { type ViewName, VIEWS } from "./views.js";

const USUAL_VIEWS = "result outlines hypotheses edge stability combined winner";

function attributeFor(option: string): string {
  return option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** @internal One attribute for each option: `minSize` is `min-size`. */
export function optionAttributes(): string[] {
  return optionSpecs.map(({ name }) => attributeFor(name));
}

const TEXTS = ["src", "alt", "loading", "tool", "views", "view", "preset"];
const NUMBERS = ["width", "height", "layer"];

/** @internal */
export const ATTRIBUTES = /* @__PURE__ */ [...TEXTS, ...NUMBERS];

/**
 * @internal Gives an element's class a property for each attribute, and returns their names. An
 * option whose name every element has already, as `focus`, gets none.
 */
export function reflectAttributes(prototype: object): string[] {
  const names = [...ATTRIBUTES, ...optionSpecs.map(({ name }) => name)];
  const free = names.filter((name) => !(name in prototype));
  for (const name of free) {
    const attribute = attributeFor(name);
    Object.defineProperty(prototype, name, {
      configurable: true,
      get(this: Element) {
        if (TEXTS.includes(name)) return this.getAttribute(attribute) ?? "";
        if (NUMBERS.includes(name)) return Number(this.getAttribute(attribute));
        return (optionsOf(this) as Record<string, unknown>)[name];
      },
      set(this: Element, value: string | number | boolean | undefined | null) {
        if ((value ?? "") === "") this.removeAttribute(attribute);
        else this.setAttribute(attribute, String(value));
      },
    });
  }
  return free;
}

/** @internal Text that does not fit its option stays text, so that the error can quote it. */
export function optionsOf(element: Element): Options {
  const options: Record<string, unknown> = { preset: element.getAttribute("preset") ?? undefined };
  for (const { name, kind } of optionSpecs) {
    const text = element.getAttribute(attributeFor(name))?.trim();
    if (text === undefined) continue;
    if (kind.type === "number" && text !== "" && Number.isFinite(Number(text))) {
      options[name] = Number(text);
    } else if (kind.type === "flag" && ["", "true", "false"].includes(text)) {
      options[name] = text !== "false";
    } else {
      options[name] = text;
    }
  }
  return options;
}

/** @internal Whether a click takes an object. Otherwise it takes a segment. */
export function takesObjects(element: Element): boolean {
  const tool = element.getAttribute("tool") ?? "segment";
  if (tool === "object" || tool === "segment") return tool === "object";
  throw new CmmhError("bad-option", `unknown tool \`${tool}\`: choose from object, segment`);
}

/** @internal The views on offer, and the one to show. */
export function viewsOf(element: Element): { offered: ViewName[]; current: ViewName } {
  const usual = takesObjects(element) ? "picture" : USUAL_VIEWS;
  const offered = (element.getAttribute("views")?.trim() || usual).split(/[\s,]+/);
  const current = element.getAttribute("view") ?? offered[0];
  for (const name of [...offered, current]) {
    if (Object.hasOwn(VIEWS, name)) continue;
    const known = Object.keys(VIEWS).join(", ");
    throw new CmmhError("bad-option", `unknown view \`${name}\`: choose from ${known}`);
  }
  return { offered: offered as ViewName[], current: current as ViewName };
}
