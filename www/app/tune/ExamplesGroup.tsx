import { FolderInput, ImagePlus, Tags } from "lucide-preact";

import { IgnoredLabel } from "../scores/IgnoredLabel";
import {
  exampleSet,
  ownPictures,
  removeExample,
  removeLabels,
  strayLabels,
} from "../state/examples";
import { openExampleLabels, openExamples } from "../state/files";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { FileButton } from "../ui/FileButton";
import { counted } from "../ui/format";
import { RemoveButton } from "../ui/RemoveButton";
import { labelledInWork, takeFromWork } from "./fromWork";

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
      {labelledInWork.value.length > 0 && (
        <Button
          icon={FolderInput}
          title="Those that have label files or objects"
          onClick={takeFromWork}
        >
          {`Use ${counted(labelledInWork.value.length, "picture")} from Work`}
        </Button>
      )}
      <ul class="tune-own">
        {ownPictures.value.map(({ id, name, labels, labelFiles }) => [
          <li key={id}>
            <span>{name}</span>
            <span class={labels.length > 0 ? "hint" : "hint tune-fault"}>
              {labels.length > 0 ? counted(labels.length, "label file") : "no labels"}
            </span>
            <RemoveButton label={`Remove ${name}`} onRemove={() => removeExample(id)} />
          </li>,
          labelFiles.map((file) => (
            <li key={`labels ${file.id}`} class="tune-labels">
              <span class="hint">{file.name}</span>
              <RemoveButton
                label={`Remove the labels ${file.name}`}
                onRemove={() => removeLabels(file.id)}
              />
            </li>
          )),
        ])}
        {strayLabels.value.map(([id, { name }]) => (
          <li key={id}>
            <span class="hint tune-fault">No picture for {name}</span>
            <RemoveButton label={`Remove ${name}`} onRemove={() => removeLabels(id)} />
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
