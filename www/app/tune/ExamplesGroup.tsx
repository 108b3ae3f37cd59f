import { ImagePlus, Tags, X } from "lucide-preact";

import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { FileButton } from "../ui/FileButton";
import { counted } from "../ui/format";
import { addLabels, addPictures, ownPictures, removePicture, strayLabels } from "./examples";
import { choose, exampleSet } from "./search";

function OwnPictures() {
  return (
    <>
      <div class="row even">
        <FileButton
          id="tune-pictures"
          icon={ImagePlus}
          accept="image/*"
          multiple
          onFiles={addPictures}
        >
          Add pictures
        </FileButton>
        <FileButton id="tune-labels" icon={Tags} accept=".png,.seg" multiple onFiles={addLabels}>
          Add labels
        </FileButton>
      </div>
      {ownPictures.value.length > 0 && (
        <ul class="tune-own">
          {ownPictures.value.map((own, index) => (
            <li key={index}>
              <span>{own.name}</span>
              <span class={own.labels.length > 0 ? "hint" : "hint tune-fault"}>
                {own.labels.length > 0 ? counted(own.labels.length, "label file") : "no labels"}
              </span>
              <Button
                icon={X}
                look="quiet"
                label={`Remove ${own.name}`}
                onClick={() => removePicture(own)}
              />
            </li>
          ))}
        </ul>
      )}
      {strayLabels.value.length > 0 && (
        <p class="hint tune-fault">No picture for {strayLabels.value.join(", ")}.</p>
      )}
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
        onChange={choose}
      />
      {exampleSet.value === "own" ? (
        <OwnPictures />
      ) : (
        <p class="hint">Generated scenes, with exact labels.</p>
      )}
    </section>
  );
}
