// The pictures of the Work view as examples to tune on.

import { computed } from "@preact/signals";

import { setSentExample } from "../state/examples";
import { labelFiles } from "../state/labels";
import { entries } from "../state/pictures";
import { sampleFile } from "../state/samples";
import { edit } from "../state/workspace";

/** Those that have label files or objects. */
export const labelledInWork = computed(() =>
  entries.value.filter(
    ({ key, inWork }) => labelFiles.all.value.has(String(key)) || inWork?.objects.length,
  ),
);

/** Without label files, each object is a region, and all the rest is one more. */
export function takeFromWork(): Promise<void> {
  return edit(async (work) => {
    for (const { key, name, inWork } of labelledInWork.value) {
      const picture = inWork?.file ?? (await sampleFile(name));
      const labels =
        labelFiles.all.value.get(String(key)) ?? (await work.exportObjects(inWork!.id, "labels"));
      setSentExample(inWork?.id ?? key, { name, picture, labels });
    }
  });
}
