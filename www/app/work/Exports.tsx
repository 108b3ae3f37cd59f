import {
  createWorkspace,
  exportResult,
  type FormatSpec,
  formatSpecs,
  type Layout,
  type ObjectsFormat,
  type ResultFormat,
  type SelectionFormat,
  writeLabels,
} from "cmmh";
import { Dna, Download, FolderArchive, Scissors } from "lucide-preact";

import { exampleSet, setSentExample } from "../state/examples";
import { attempt, notify } from "../state/notices";
import { options } from "../state/options";
import { current, entries, opened } from "../state/pictures";
import { busyWith } from "../state/resource";
import { goTo } from "../state/route";
import { segmenter } from "../state/segmenter";
import { look } from "../state/workspace";
import { Button } from "../ui/Button";
import { Check } from "../ui/Choice";
import { download, stemOf } from "../ui/download";
import { counted } from "../ui/format";
import { Menu, MenuItem } from "../ui/Menu";
import { hasMouse, useKeys } from "../ui/useKeys";
import { crop, cutoutOptions, finishInWords } from "./cutout";
import { editPicture, hasSelection } from "./tools";

/** The formats that `wanted` picks, which are then those of the type `Name`. */
function formatsThat<Name>(wanted: (spec: FormatSpec) => boolean) {
  return formatSpecs.filter(wanted) as (FormatSpec & { name: Name })[];
}

const RESULT_FORMATS = formatsThat<ResultFormat>((spec) => spec.takesSegments);
const OBJECT_FORMATS = formatsThat<ObjectsFormat>((spec) => spec.takesObjects);
const SELECTION_FORMATS = formatsThat<SelectionFormat>((spec) => spec.needsSelection).reverse();

const LAYOUTS: [Layout, string, string][] = [
  ["coco", "COCO", "polygons"],
  ["coco-rle", "COCO", "run-length"],
  ["yolo", "YOLO", "polygons"],
  ["classes", "Class maps", "PNG"],
];

function save(file: File | undefined): void {
  if (file) download(file, file.name);
}

function selectionAs(format: SelectionFormat) {
  return editPicture(async (work, id, { session, name }) => {
    const file = await work.exportSelection(id, format, { ...cutoutOptions.value, session });
    return new File([file], stemOf(name) + file.name.slice(stemOf(work.picture(id).name).length), {
      type: file.type,
    });
  });
}

async function copySelection(format: SelectionFormat): Promise<void> {
  // Safari takes a promise of the file during the click, but not the file a moment later.
  const file = Promise.resolve(selectionAs(format)) as Promise<File>;
  await navigator.clipboard.write([new ClipboardItem({ "image/png": file })]);
  notify("Copied.");
}

async function saveResult(format: ResultFormat): Promise<void> {
  if (!opened.value) return;
  const { session, name } = opened.value;
  save(await busyWith(exportResult(session, format, { ...options.value, name })));
}

/** The user's own pictures, and any sample in which they have kept an object. */
function exported() {
  return entries.value.flatMap(({ sample, inWork }) =>
    inWork && (!sample || inWork.objects.length > 0) ? [inWork] : [],
  );
}

function saveAll(layout: Layout) {
  return look(async (work) => {
    const ids = new Set(exported().map(({ id }) => id));
    const saved = work.saved();
    const pictures = saved.pictures.filter(({ id }) => ids.has(id));
    const chosen = await createWorkspace(await segmenter, { ...saved, pictures });
    save(await chosen.exportAll(layout).finally(() => chosen.close()));
  });
}

function sendToTuning() {
  const given = options.value;
  return editPicture(async (work, id, { session, name, file }) => {
    const labels = await writeLabels(
      await segmenter,
      await work.correctedLabels(id, session, given),
    );
    setSentExample(id, { name, picture: file!, labels });
    exampleSet.value = "own";
    goTo({ mode: "tune" });
  });
}

export function Exports() {
  const hasObjects = Boolean(current.value?.inWork?.objects.length);
  const pictures = exported();
  const copy = (format: SelectionFormat) => () =>
    attempt(() => copySelection(format), "It could not be copied");
  useKeys({ x: async () => hasSelection.value && save(await selectionAs("cutout")) });
  return (
    <section class="group">
      <div class="row apart">
        <h2>Export</h2>
        <span class="hint">
          {finishInWords.value || "at full size"}
          {hasMouse && " · X saves the cut-out"}
        </span>
      </div>
      <div class="exports">
        <Menu icon={Scissors} text="Selection" disabled={!hasSelection.value}>
          {SELECTION_FORMATS.map(({ name, title, fileType }) => (
            <MenuItem
              key={name}
              note={fileType}
              onClick={async () => save(await selectionAs(name))}
            >
              {`Save the ${title}`}
            </MenuItem>
          ))}
          <hr />
          {SELECTION_FORMATS.filter(({ fileType }) => fileType === "PNG").map(({ name, title }) => (
            <MenuItem key={name} onClick={copy(name)}>{`Copy the ${title}`}</MenuItem>
          ))}
        </Menu>
        <Check label="Crop to it" checked={crop.value} onChange={(next) => (crop.value = next)} />
        <Menu icon={Download} text="All segments" disabled={!opened.value}>
          {RESULT_FORMATS.map(({ name: format, title: name, fileType: type }) => (
            <MenuItem key={format} note={type} onClick={() => attempt(() => saveResult(format))}>
              {name}
            </MenuItem>
          ))}
        </Menu>
        <Menu icon={Download} text="Objects" disabled={!hasObjects}>
          {OBJECT_FORMATS.map(({ name: format, title: name, fileType: type }) => (
            <MenuItem
              key={format}
              note={type}
              onClick={async () =>
                save(
                  await editPicture((work, id, { session }) =>
                    work.exportObjects(id, format, { session }),
                  ),
                )
              }
            >
              {name}
            </MenuItem>
          ))}
        </Menu>
        <Menu
          icon={FolderArchive}
          text="Export all"
          title={`One ZIP of ${counted(pictures.length, "picture")} and their objects`}
          disabled={pictures.length === 0}
        >
          {LAYOUTS.map(([layout, name, note]) => (
            <MenuItem key={layout} note={note} onClick={() => saveAll(layout)}>
              {name}
            </MenuItem>
          ))}
        </Menu>
        <Button
          icon={Dna}
          title="Use this segmentation, with your objects laid over it, as a labelled example"
          disabled={!opened.value}
          onClick={sendToTuning}
        >
          Send to Tune
        </Button>
      </div>
    </section>
  );
}
