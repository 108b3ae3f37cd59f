import { optionSpecs, type Preset, presetDocs, presets, type Stage, writeParameters } from "cmmh";
import { Download, FolderOpen, RotateCcw } from "lucide-preact";

import { openParameters } from "../state/files";
import { attempt } from "../state/notices";
import { changesIn, chooseOptions, options, setOption, settingsOf } from "../state/options";
import { resource } from "../state/resource";
import { segmenter } from "../state/segmenter";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { FileButton } from "../ui/FileButton";
import { Fold } from "../ui/Fold";
import { counted } from "../ui/format";
import { linearScale, Slider } from "../ui/Slider";
import { OptionControl } from "./OptionControl";

/** The heading over each stage's options. They appear in this order. */
const HEADINGS: Record<Stage, string> = {
  hypotheses: "Hypotheses",
  contours: "Contours",
  graph: "Contours",
  costs: "Costs",
  weighting: "Costs",
  fusion: "Fusion",
  merging: "Merging",
  labels: "Merging",
  resize: "Picture",
  colours: "Picture",
};

const DETAIL_SCALE = linearScale(0, 1, 0.01);

/** The options that have any effect, given the others. */
const inUse = resource(async () => {
  const given = options.value;
  return new Set<string>(await (await segmenter).optionsInUse(given));
});

/** The one option that stands up front. */
export function Detail() {
  const { detail } = settingsOf(options.value);
  return (
    <Slider
      label="Detail"
      title="From a few objects to many parts"
      value={detail}
      text={detail.toFixed(2)}
      scale={DETAIL_SCALE}
      disabled={inUse.value?.has("detail") === false}
      onChange={(value) => setOption("detail", value)}
    />
  );
}

async function saveParameters() {
  download(await writeParameters(await segmenter, options.value), "parameters.json");
}

function Controls() {
  const { preset = "default", detail } = options.value;
  const settings = settingsOf(options.value);
  const shown = optionSpecs.filter(({ name }) => name !== "detail" && inUse.value?.has(name));
  return (
    <>
      <label class="field">
        Preset
        <select
          value={preset}
          onChange={(event) =>
            chooseOptions({
              preset: event.currentTarget.value as Preset,
              ...(detail !== undefined && { detail }),
            })
          }
        >
          {Object.keys(presets).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <p class="hint">{presetDocs[preset]}</p>
      <div class="row even">
        <Button
          icon={RotateCcw}
          disabled={changesIn(options.value).length === 0}
          onClick={() => chooseOptions({ preset })}
        >
          Reset
        </Button>
        <FileButton
          id="open-parameters"
          icon={FolderOpen}
          label="Load parameters"
          accept=".json"
          onFiles={([file]) => openParameters(file)}
        >
          Load
        </FileButton>
        <Button icon={Download} label="Save parameters" onClick={() => attempt(saveParameters)}>
          Save
        </Button>
      </div>
      {[...new Set(Object.values(HEADINGS))].map((title) => {
        const specs = shown.filter(({ stage }) => HEADINGS[stage] === title);
        return (
          specs.length > 0 && (
            <div key={title} class="stack">
              <h3>{title}</h3>
              {specs.map((spec) => (
                <OptionControl
                  key={spec.name}
                  spec={spec}
                  value={settings[spec.name]}
                  onChange={(value) => setOption(spec.name, value)}
                />
              ))}
            </div>
          )
        );
      })}
    </>
  );
}

/** The preset and every other option, folded away. */
export function Options() {
  const changes = changesIn(options.value).filter(([name]) => name !== "detail").length;
  const preset = options.value.preset ?? "default";
  return (
    <Fold title="Options" note={changes > 0 ? `${preset}, ${counted(changes, "change")}` : preset}>
      <Controls />
    </Fold>
  );
}
