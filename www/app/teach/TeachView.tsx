import "../inspect/inspect.css";
import "./teach.css";

import { ArrowLeft, ArrowRight, LayoutGrid, Presentation } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

import { Strip } from "../pictures/Strip";
import { linked, yesOrNo } from "../state/linked";
import { current } from "../state/pictures";
import { goTo, step } from "../state/route";
import { goToStep } from "../state/steps";
import { Button } from "../ui/Button";
import { useKeys } from "../ui/useKeys";
import { clicks } from "./steps/clicks";
import { contours } from "./steps/contours";
import { learned } from "./steps/learned";
import { merge } from "./steps/merge";
import { network } from "./steps/network";
import { oneRun } from "./steps/oneRun";
import { overview } from "./steps/overview";
import { propagation } from "./steps/propagation";
import { smoothing } from "./steps/smoothing";
import { stability } from "./steps/stability";
import { volume } from "./steps/volume";
import { weights } from "./steps/weights";

const STEPS = [
  ...[overview, smoothing, oneRun, volume, contours, stability, weights, propagation, merge],
  ...[network, learned, clicks],
];
const BLOCKS = [...new Set(STEPS.map(({ block }) => block))];

const isProjected = linked("projector", false, yesOrNo);

/** The paper's Figure 1, with the steps under the block that each explains. */
function Stepper({ now }: { now: number }) {
  return (
    <nav class="stepper" aria-label="Steps">
      {BLOCKS.map((name) => (
        <div key={name} class={name === STEPS[now].block ? "block present" : "block"}>
          <span>{name || "Start"}</span>
          <div>
            {STEPS.map(
              ({ title, block }, index) =>
                block === name && (
                  <button
                    key={title}
                    type="button"
                    title={title}
                    aria-label={index ? `Step ${index}: ${title}` : "Overview"}
                    aria-current={index === now ? "step" : undefined}
                    onClick={() => goToStep(index)}
                  >
                    {index || <LayoutGrid aria-hidden="true" />}
                  </button>
                ),
            )}
          </div>
        </div>
      ))}
    </nav>
  );
}

/** The method step by step, on the open picture. */
export function TeachView() {
  const now = step.value;
  const { title, Scene, Lesson } = STEPS[now];
  const [previous, next] = [STEPS[now - 1], STEPS[now + 1]];
  const back = () => previous && goToStep(now - 1);
  const forward = () => next && goToStep(now + 1);
  const project = () => (isProjected.value = !isProjected.value);
  // A presenter's clicker sends the page keys.
  useKeys({ pageup: back, pagedown: forward, arrowleft: back, arrowright: forward, l: project });
  useLayoutEffect(() => {
    document.documentElement.classList.toggle("projector", isProjected.value);
    return () => document.documentElement.classList.remove("projector");
  }, [isProjected.value]);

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
        <span class="on-wide-screens">
          <Button
            icon={Presentation}
            look="quiet"
            label="Large type for a projector"
            shortcut="L"
            aria-pressed={isProjected.value}
            onClick={project}
          />
        </span>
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
