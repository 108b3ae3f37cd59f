// Equations whose numbers follow the pointer.

import "katex/dist/katex.css";

import katex from "katex";
import { useLayoutEffect, useRef } from "preact/hooks";

/** TeX as it is typed, with no doubled backslashes. */
export const tex = String.raw;

const LIVE = /(\\htmlData\{live=[^}]*\})\{([^}]*)\}/g;
/** With an index after it, this stands for a live number while KaTeX sets the equation. */
const STAND_IN = "90909";

/** The MathML for screen readers is slow to lay out, so it follows once the numbers rest. */
const REST_MS = 100;

const formats: Intl.NumberFormat[] = [];

/** A number from the user's picture, for an equation. `name` marks it in the page. */
export function live(name: string, value: number, digits = 0): string {
  const places = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  const format = (formats[digits] ??= new Intl.NumberFormat("en", places));
  return tex`\htmlData{live=${name}}{${format.format(value).replace("-", "−")}}`;
}

/** A number as it is printed. Sums are worked out from these, so that they add up as printed. */
export function printed(value: number, digits: number): number {
  return Number(value.toFixed(digits));
}

/** The text of each stand-in, with its index. */
function standInsOf(element: Element | null): [Node, number][] {
  if (!element) return [];
  const found: [Node, number][] = [];
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode());) {
    const content = text.nodeValue ?? "";
    if (content.startsWith(STAND_IN)) found.push([text, Number(content.slice(STAND_IN.length))]);
  }
  return found;
}

/** Sets TeX in an element. That takes half a frame, so a change of live numbers only rewrites them. */
export function useTex(source: string, displayMode: boolean) {
  const element = useRef<HTMLSpanElement>(null);
  const standIns = useRef<Record<"seen" | "spoken", [Node, number][]>>({ seen: [], spoken: [] });
  const numbers: string[] = [];
  const skeleton = source.replace(
    LIVE,
    (_, mark: string, number: string) => `${mark}{${STAND_IN}${numbers.push(number) - 1}}`,
  );
  const write = (places: [Node, number][]) =>
    places.forEach(([text, index]) => (text.nodeValue = numbers[index]));

  useLayoutEffect(() => {
    const holder = element.current as HTMLElement;
    const trust = ({ command }: { command: string }) => command === "\\htmlData";
    katex.render(skeleton, holder, { displayMode, fleqn: true, trust, strict: false });
    // It holds the source, and so the stand-ins.
    holder.querySelector("annotation")?.remove();
    const [seen, spoken] = [".katex-html", "math"].map((part) =>
      standInsOf(holder.querySelector(part)),
    );
    standIns.current = { seen, spoken };
    write(spoken);
  }, [skeleton]);
  useLayoutEffect(() => {
    if (numbers.length === 0) return;
    write(standIns.current.seen);
    const timer = setTimeout(write, REST_MS, standIns.current.spoken);
    return () => clearTimeout(timer);
  }, [source]);
  return element;
}
