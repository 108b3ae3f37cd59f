import { ignoredLabel } from "../state/labels";

/** The box for the label of void pixels. Scores and tuning share it. */
export function IgnoredLabel() {
  return (
    <label
      class="field"
      title="Pixels with this label count in no score. Pascal VOC marks them 255."
    >
      Ignore the label
      <input
        class="number"
        type="number"
        min={0}
        placeholder="none"
        value={ignoredLabel.value ?? ""}
        onChange={({ currentTarget: { valueAsNumber: typed } }) =>
          (ignoredLabel.value = typed >= 0 ? Math.round(typed) : undefined)
        }
      />
    </label>
  );
}
