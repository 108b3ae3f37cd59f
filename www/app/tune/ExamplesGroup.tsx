import { ImagePlus, Tags } from "lucide-preact";

import { IgnoredLabel } from "../scores/IgnoredLabel";
import {
  exampleSet,
  ownPictures,
  removeExample,
  removeStrayLabels,
  strayLabels,
} from "../state/examples";
import { openExampleLabels, openExamples } from "../state/files";
import { Choice } from "../ui/Choice";
import { FileButton } from "../ui/FileButton";
import { counted } from "../ui/format";
import { RemoveButton } from "../ui/RemoveButton";

function OwnPictures() {
  return (
    <>
      <div class="row even">
        <FileButton
          id="tune-pictures"
          icon={ImagePlus}
          accept="image/*,.seg"
          multiple
          onFiles={openExamples}
        >
          Add pictures
        </FileButton>
        <FileButton
          id="tune-labels"
          icon={Tags}
          accept=".png,.seg"
          multiple
          onFiles={openExampleLabels}
        >
          Add labels
        </FileButton>
      </div>
      <ul class="tune-own">
        {ownPictures.value.map(({ id, name, labels }) => (
          <li key={id}>
            <span>{name}</span>
            <span class={labels.length > 0 ? "hint" : "hint tune-fault"}>
              {labels.length > 0 ? counted(labels.length, "label file") : "no labels"}
            </span>
            <RemoveButton label={`Remove ${name}`} onRemove={() => removeExample(id)} />
          </li>
        ))}
        {strayLabels.value.map(([id, { name }]) => (
          <li key={id}>
            <span class="hint tune-fault">No picture for {name}</span>
            <RemoveButton label={`Remove ${name}`} onRemove={() => removeStrayLabels(id)} />
          </li>
        ))}
      </ul>
      <IgnoredLabel />
    </>
  );
}

export function ExamplesGroup() {
  return (
    <section class="group">
      <h2>Labelled examples</h2>
      <Choice
        label="Examples"
        value={exampleSet.value}
        among={[
          { value: "cells", label: "Cells" },
          { value: "fields", label: "Fields" },
          { value: "own", label: "Your own" },
        ]}
        onChange={(set) => (exampleSet.value = set)}
      />
      {exampleSet.value === "own" ? (
        <OwnPictures />
      ) : (
        <p class="hint">
          Generated scenes, with exact labels. Start from felzenszwalb to watch a long climb.
        </p>
      )}
    </section>
  );
}
