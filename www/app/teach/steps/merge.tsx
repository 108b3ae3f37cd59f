import { computed } from "@preact/signals";
import { useMemo } from "preact/hooks";

import { GroupingLayers } from "../../inspect/MapLayers";
import { MapPicker, Miniature, shrunk } from "../../inspect/miniatures";
import { LookChoice } from "../../pictures/Painted";
import { PictureStage } from "../../pictures/PictureStage";
import { Wipe } from "../../stage/Wipe";
import { ofPicture } from "../../state/results";
import { look, map, mapAmong } from "../../state/route";
import { counted, whole } from "../../ui/format";
import { Equation, M, Try } from "../parts";
import { live, tex } from "../tex";
import { type Step, walk, walkSettings } from "../walk";

/** The preset `default`. It waits for `paper`, since a session works on one set of options at a time. */
const rival = ofPicture(async (session, control) => {
  if (!walk.value) return undefined;
  const [volume, { merged }] = await Promise.all([
    session.volume(control),
    session.merging(control),
  ]);
  return { volume, grouping: merged };
});

const maps = computed(() => {
  if (!walk.value || !rival.value) return undefined;
  const { volume, merging } = walk.value;
  return [
    {
      value: "chosen",
      label: "Chosen",
      title: "The winning segments",
      volume,
      grouping: merging.chosen,
    },
    {
      value: "joined",
      label: "Joined",
      title: "With each object’s pieces joined",
      volume,
      grouping: merging.joined,
    },
    {
      value: "merged",
      label: "Merged",
      title: "The paper’s result",
      volume,
      grouping: merging.merged,
    },
    { value: "default", label: "Default", title: "The presets paper and default", ...rival.value },
  ];
});

const shownLook = computed(() => look.value ?? "labels");

function Scene() {
  const all = maps.value;
  const smalls = useMemo(() => all?.map(({ volume }) => shrunk(volume)) ?? [], [all]);
  const seen = all && mapAmong(all);
  const layersOf = (one: NonNullable<typeof seen>) => (
    <GroupingLayers volume={one.volume} grouping={one.grouping} look={shownLook.value} />
  );
  const isComparing = seen?.value === "default";
  return (
    <>
      <PictureStage
        title={seen?.title ?? "The winning segments"}
        note={seen && !isComparing && counted(seen.grouping.count, "segment")}
      >
        {seen && !isComparing && layersOf(seen)}
        {all && isComparing && (
          <Wipe sides={["paper", "default"]} left={layersOf(all[2])}>
            {layersOf(seen)}
          </Wipe>
        )}
      </PictureStage>
      <div class="dock">
        <div class="row apart">
          <MapPicker
            value={seen?.value ?? ""}
            among={(all ?? []).map((one, index) => ({
              value: one.value,
              label: `${one.label} · ${whole(one.grouping.count)}`,
              miniature: (
                <Miniature
                  volume={one.volume}
                  small={smalls[index]}
                  map={one}
                  look={shownLook.value}
                />
              ),
            }))}
            onChange={(next) => (map.value = next)}
          />
          <LookChoice value={shownLook.value} />
        </div>
      </div>
    </>
  );
}

function Lesson() {
  const merging = walk.value?.merging;
  return (
    <>
      <p>
        Each pixel has chosen a hypothesis, here with the paper’s small <M>\lambda</M> again. It now
        takes its segment from that hypothesis. Two halves of one object may have chosen different
        ones, which leaves a seam. Pieces are <b>joined</b> if their segments are nearly the same.
        Last, any small or thin segment is <b>merged</b> into the neighbour that is most like it.
      </p>
      <Equation
        source="Joining and merging (the paper’s section 2.3, and its program)"
        formula={tex`\begin{aligned} &\text{join if } \Delta\,\text{size} < 10\% \text{ and } \Delta L < 3 \\
          &\text{merge if size} < ${walkSettings.value.minSize} \text{ px or width} < 3 \end{aligned}`}
        where={[
          [
            tex`\Delta`,
            "delta, the difference between the two segments: in their numbers of pixels, and in their mean lightness L",
          ],
          [tex`\text{width}`, "how many pixels thick a segment is, on average"],
        ]}
        at="Segments in this picture"
        numbers={
          merging &&
          tex`${live("chosen", merging.chosen.count)} \xrightarrow{\text{ join }} ${live("joined", merging.joined.count)}
            \xrightarrow{\text{ merge }} ${live("merged", merging.merged.count)}`
        }
      />
      <p>
        That is the whole of the paper’s method. On test photographs its result is about as good as
        the best of its 30 hypotheses, without anyone having to say which that is.
      </p>
      <p>
        The Work view’s <b>default</b> keeps these stages and changes their parts, as the next three
        steps show.
      </p>
      <Try>
        Step from Chosen to Merged and watch the seams go. Then choose Default and drag the divider.
      </Try>
    </>
  );
}

export const merge: Step = { title: "Join the pieces", block: "Finish", Scene, Lesson };
