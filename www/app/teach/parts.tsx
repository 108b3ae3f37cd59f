// What every lesson is made of.

import { Lightbulb } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

import { goToStep } from "../state/steps";
import { useTex } from "./tex";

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
  /** What each new symbol means. */
  where?: [symbol: string, meaning: string][];
  /** The same with the picture's numbers in it, once they are known. */
  numbers?: string;
  /** What the numbers are of. */
  at?: ComponentChildren;
}

export function Equation({ source, formula, where, numbers, at }: EquationProps) {
  const line = useMemo(() => <Line source={formula} />, [formula]);
  return (
    <div class="equation">
      <p class="hint">{source}</p>
      {line}
      {where && (
        <dl>
          {where.map(([symbol, meaning]) => (
            <div key={symbol}>
              <dt>
                <M>{symbol}</M>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      )}
      {numbers && (
        <>
          <p class="hint worked">{at}</p>
          <Line source={numbers} />
        </>
      )}
    </div>
  );
}

export function StepLink({ to, children }: { to: number; children: string }) {
  return (
    <a
      href={`#mode=teach&step=${to}`}
      onClick={(event) => {
        event.preventDefault();
        goToStep(to);
      }}
    >
      {children}
    </a>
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
