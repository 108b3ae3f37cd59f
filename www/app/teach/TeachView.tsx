import "../inspect/inspect.css";
import "./teach.css";

import { ArrowLeft, ArrowRight } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";

import { Strip } from "../pictures/Strip";
import { current } from "../state/pictures";
import { goTo, step } from "../state/route";
import { Button } from "../ui/Button";
import { useKeys } from "../ui/useKeys";
import { contours } from "./steps/contours";
import { merge } from "./steps/merge";
import { oneRun } from "./steps/oneRun";
import { probe } from "./steps/probe";
import { propagation } from "./steps/propagation";
import { smoothing } from "./steps/smoothing";
import { volume } from "./steps/volume";
import { weights } from "./steps/weights";

const STEPS = [smoothing, oneRun, volume, contours, probe, weights, propagation, merge];
const BLOCKS = [...new Set(STEPS.map(({ block }) => block))];

/** The paper's Figure 1, with the steps under the block that each explains. */
function Stepper({ now }: { now: number }) {
  return (
    <nav class="stepper" aria-label="Steps">
      {BLOCKS.map((name) => (
        <div key={name} class={name === STEPS[now].block ? "block present" : "block"}>
          <span>{name}</span>
          <div>
            {STEPS.map(
              ({ title, block }, index) =>
                block === name && (
                  <button
                    key={title}
                    type="button"
                    title={title}
                    aria-label={`Step ${index + 1}: ${title}`}
                    aria-current={index === now ? "step" : undefined}
                    onClick={() => goTo({ step: index })}
                  >
                    {index + 1}
                  </button>
                ),
            )}
          </div>
        </div>
      ))}
    </nav>
  );
}

/** The method in eight steps, on the open picture. */
export function TeachView() {
  const now = Math.min(step.value, STEPS.length - 1);
  const { title, Scene, Lesson } = STEPS[now];
  const [previous, next] = [STEPS[now - 1], STEPS[now + 1]];
  const back = () => previous && goTo({ step: now - 1 });
  const forward = () => next && goTo({ step: now + 1 });
  // A presenter's clicker sends the page keys.
  useKeys({ pageup: back, pagedown: forward, arrowleft: back, arrowright: forward });

  const lesson = useRef<HTMLElement>(null);
  useEffect(() => {
    lesson.current?.scrollTo(0, 0);
    scrollTo(0, 0);
  }, [now]);

  const sample = current.value?.sample;
  return (
    <main class="view teach">
      <Strip />
      <header class="lesson-head">
        <Stepper now={now} />
        <h2 aria-live="polite">{title}</h2>
      </header>
      <section class="scene" aria-label="Picture">
        <Scene />
      </section>
      <article class="lesson" ref={lesson} tabIndex={0} aria-label={title}>
        <Lesson />
      </article>
      <footer class="lesson-foot">
        <Button
          icon={ArrowLeft}
          label="Back"
          shortcut="Page Up"
          disabled={!previous}
          onClick={back}
        />
        <p class="hint">{sample && `Photo: ${sample.credit}`}</p>
        <Button
          icon={ArrowRight}
          look="primary"
          shortcut="Page Down"
          onClick={next ? forward : () => goTo({ mode: "work" })}
        >
          {next ? "Next" : "Put it to work"}
        </Button>
      </footer>
    </main>
  );
}
