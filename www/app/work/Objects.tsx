import { useComputed, useSignalEffect } from "@preact/signals";
import type { ObjectClass, WorkObject } from "cmmh";
import { FolderInput, Pencil } from "lucide-preact";
import { useRef } from "preact/hooks";

import { clamp } from "../stage/view";
import { importFiles } from "../state/imports";
import { current } from "../state/pictures";
import { storage } from "../state/storage";
import { edit, work } from "../state/workspace";
import { Button } from "../ui/Button";
import { FileButton } from "../ui/FileButton";
import { Fold } from "../ui/Fold";
import { channelsOf, whole } from "../ui/format";
import { RemoveButton } from "../ui/RemoveButton";
import { pointedObject, pointedOnPicture, pointedRow } from "./pointed";
import { KEYED_CLASSES } from "./Selection";
import { colourOf } from "./shapes";
import { correct, renameClass, reshaped } from "./tools";

/** Scrolls a row's list to it. `scrollIntoView` would move the page from under the pointer too. */
function reveal({ parentElement: list, offsetTop, offsetHeight }: HTMLElement): void {
  if (!list) return;
  list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop);
}

function ObjectRow({ object }: { object: WorkObject }) {
  const { classes } = work.value;
  const name = `object ${object.id}`;
  const row = useRef<HTMLLIElement>(null);
  const isPointed = useComputed(() => pointedObject.value === object.id).value;
  useSignalEffect(() => {
    if (pointedOnPicture.value === object.id) reveal(row.current!);
  });
  const point = () => (pointedRow.value = object.id);
  const leave = () => pointedRow.value === object.id && (pointedRow.value = undefined);
  return (
    <li
      ref={row}
      class={isPointed ? "is-pointed" : undefined}
      onPointerEnter={point}
      onPointerLeave={(event) => event.pointerType !== "touch" && leave()}
      onFocusIn={point}
      onFocusOut={leave}
    >
      <i
        class="swatch"
        style={{ background: colourOf(classes.find(({ id }) => id === object.class)) }}
      />
      <span class="hint id">{object.id}</span>
      <select
        aria-label={`Class of ${name}`}
        value={object.class ?? ""}
        onChange={({ currentTarget: { value } }) =>
          edit((work) => work.classify(object.id, value ? Number(value) : null))
        }
      >
        <option value="">no class</option>
        {classes.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <span class="hint area">{whole(object.shape.area)} px</span>
      <Button
        icon={Pencil}
        look="quiet"
        label={`Select ${name}, to correct or export it`}
        aria-pressed={object === reshaped.value}
        onClick={() => correct(object)}
      />
      <RemoveButton
        label={`Remove ${name}`}
        onRemove={() => edit((work) => work.removeObject(object.id))}
      />
    </li>
  );
}

const STORAGE_WORDS = {
  stored: "kept in this browser",
  storing: "keeping…",
  unstored: "not kept: save to a file",
};

export function Objects() {
  const objects = current.value?.inWork?.objects ?? [];
  return (
    <section class="group">
      <div class="row apart">
        <h2>Objects</h2>
        <span class="hint fill">
          {work.value.pictures.length > 0 && STORAGE_WORDS[storage.value]}
        </span>
        <FileButton
          id="import-annotations"
          icon={FolderInput}
          look="quiet"
          title="COCO, YOLO labels with their list of classes, label PNGs, or a ZIP of them"
          accept=".json,.txt,.names,.yaml,.yml,.png,.zip"
          multiple
          onFiles={importFiles}
        >
          Import
        </FileButton>
      </div>
      {objects.length > 0 ? (
        <ul class="list scrolls" aria-label="Objects">
          {objects.map((object) => (
            <ObjectRow key={object.id} object={object} />
          ))}
        </ul>
      ) : (
        <p class="hint">A selection that you keep stays as it is, whatever options you change.</p>
      )}
    </section>
  );
}

function ClassRow({ of: objectClass, place }: { of: ObjectClass; place: number }) {
  const { id, name } = objectClass;
  return (
    <li>
      <input
        class="swatch"
        type="color"
        aria-label={`Colour of ${name}`}
        value={colourOf(objectClass)}
        onChange={({ currentTarget: { value } }) =>
          edit((work) => work.recolourClass(id, channelsOf(value)))
        }
      />
      <input
        type="text"
        aria-label={`Name of ${name}`}
        value={name}
        onChange={async ({ currentTarget: box }) => {
          await renameClass(id, box.value);
          // A name that was refused does not stay in the box.
          box.value = work.value.classes.find((other) => other.id === id)?.name ?? name;
        }}
      />
      {place < KEYED_CLASSES && (
        <kbd title="This key keeps the selection in this class">{place + 1}</kbd>
      )}
      <RemoveButton
        label={`Remove the class ${name}`}
        onRemove={() => edit((work) => work.removeClass(id))}
      />
    </li>
  );
}

/** The one list of classes that all pictures share. */
export function Classes() {
  const { classes } = work.value;
  if (classes.length === 0) return null;
  return (
    <Fold title="Classes" note={String(classes.length)}>
      <ul class="list" aria-label="Classes">
        {classes.map((objectClass, place) => (
          <ClassRow key={objectClass.id} of={objectClass} place={place} />
        ))}
      </ul>
    </Fold>
  );
}
