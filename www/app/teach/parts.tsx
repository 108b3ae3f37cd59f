// What every lesson is made of.

import "katex/dist/katex.css";

import katex from "katex";
import { Lightbulb } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

/** TeX as it is typed, with no doubled backslashes. */
export const tex = String.raw;

/** A number from the user's picture, for an equation. `name` marks it in the page. */
export function live(name: string, value: number, digits = 0): string {
  const text = value.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return tex`\htmlData{live=${name}}{${text.replaceAll(",", "{,}")}}`;
}

function useTex(source: string, displayMode: boolean) {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const trust = ({ command }: { command: string }) => command === "\\htmlData";
    if (element.current)
      katex.render(source, element.current, { displayMode, fleqn: true, trust, strict: false });
  }, [source]);
  return element;
}

/** A symbol within a sentence. */
export function M({ children }: { children: string }) {
  return <span ref={useTex(children, false)} />;
}

function Line({ source }: { source: string }) {
  return <span ref={useTex(source, true)} />;
}

interface EquationProps {
  /** Where it stands in the paper, or whose it is. */
  source: string;
  formula: string;
  /** The same with the picture's numbers in it, once they are known. */
  numbers?: string;
  /** What the numbers are of. */
  at?: ComponentChildren;
}

export function Equation({ source, formula, numbers, at }: EquationProps) {
  const line = useMemo(() => <Line source={formula} />, [formula]);
  return (
    <div class="equation">
      <p class="hint">{source}</p>
      {line}
      {numbers && (
        <>
          <p class="hint worked">{at}</p>
          <Line source={numbers} />
        </>
      )}
    </div>
  );
}

export function Try({ children }: { children: ComponentChildren }) {
  return (
    <p class="try">
      <Lightbulb aria-hidden="true" />
      <span>
        <b>Try it.</b> {children}
      </span>
    </p>
  );
}
