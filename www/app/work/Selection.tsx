import { Expand, Shrink } from "lucide-preact";

import { current } from "../state/pictures";
import { work } from "../state/workspace";
import { Button } from "../ui/Button";
import { Check } from "../ui/Choice";
import { counted, whole } from "../ui/format";
import { linearScale, Slider } from "../ui/Slider";
import { hasMouse, useKeys } from "../ui/useKeys";
import * as tools from "./tools";
import { TOOLS } from "./toolset";

const BRUSH_SCALE = linearScale(0.1, 15, 0.1);
/** The classes that have a digit key. */
export const KEYED_CLASSES = 9;

function Keep() {
  const { classes } = work.value;
  const object = tools.reshaped.value;
  const keepAs = (name: string) => () => {
    tools.chooseClass(name);
    tools.keep();
  };
  useKeys({
    k: tools.keep,
    ...Object.fromEntries(
      classes.slice(0, KEYED_CLASSES).map(({ name }, index) => [index + 1, keepAs(name)]),
    ),
  });

  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        tools.keep();
        // The keys work again, with no need to leave the box by hand.
        document.querySelector<HTMLElement>(".surface")?.focus({ preventScroll: true });
      }}
    >
      {object ? (
        <p class="fill hint">Correcting object {object.id}</p>
      ) : (
        <input
          class="fill"
          type="text"
          size={1}
          list="class-names"
          aria-label="Class of the new object"
          placeholder="Class, such as cup"
          value={tools.className.value}
          onInput={(event) => tools.chooseClass(event.currentTarget.value)}
        />
      )}
      <datalist id="class-names">
        {classes.map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
      <Button type="submit" look="primary" shortcut="K" disabled={!tools.hasSelection.value}>
        {object ? "Keep its new shape" : "Keep as object"}
      </Button>
    </form>
  );
}

export function Selection() {
  const picture = current.value?.inWork;
  const area = picture?.selection.area ?? 0;
  const hasAnything = area + (picture?.clicks.length ?? 0) + tools.corners.value.length > 0;
  const { advice, refines } = TOOLS[tools.tool.value];
  useKeys({
    "[": tools.shrink,
    "]": tools.grow,
    i: tools.invert,
    f: tools.fillHoles,
    d: tools.removeSpecks,
    escape: tools.clear,
    backspace: tools.removeLast,
  });
  return (
    <section class="group">
      <div class="row apart">
        <h2>Selection</h2>
        <output class="hint" aria-label="Selected area">
          {area > 0 ? counted(area, "pixel") : "nothing yet"}
        </output>
      </div>
      <p class="hint">
        {advice} {hasMouse && (refines ? "Alt subtracts." : "Shift adds and Alt subtracts.")}
      </p>
      {tools.isBrushing.value && (
        <Slider
          label="Brush size"
          value={tools.brushSize.value}
          text={`${whole(2 * tools.brushRadius.value)} px`}
          scale={BRUSH_SCALE}
          onChange={(size) => (tools.brushSize.value = size)}
        />
      )}
      <div class="row even tight">
        <Button icon={Shrink} shortcut="[" disabled={!picture?.canShrink} onClick={tools.shrink}>
          Shrink
        </Button>
        <Button icon={Expand} shortcut="]" disabled={!picture?.canGrow} onClick={tools.grow}>
          Grow
        </Button>
        <Button shortcut="I" disabled={area === 0} onClick={tools.invert}>
          Invert
        </Button>
        <Button shortcut="Esc" disabled={!hasAnything} onClick={tools.clear}>
          Clear
        </Button>
      </div>
      <div class="row even tight">
        <Button shortcut="F" disabled={area === 0} onClick={tools.fillHoles}>
          Fill holes
        </Button>
        <Button shortcut="D" disabled={area === 0} onClick={tools.removeSpecks}>
          Remove specks
        </Button>
      </div>
      <Keep />
      {Boolean(picture?.objects.length) && (
        <Check
          label="Protect the kept objects"
          title="Object, Box, Stroke and Lasso then take none of their pixels"
          checked={tools.protects.value}
          onChange={(next) => (tools.protects.value = next)}
        />
      )}
    </section>
  );
}
