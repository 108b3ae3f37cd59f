import "./work.css";

import { computed } from "@preact/signals";
import { Scissors, SquareSplitHorizontal } from "lucide-preact";
import { useEffect } from "preact/hooks";

import { Detail, Options } from "../options/Options";
import { About } from "../pictures/About";
import { LiveBar } from "../pictures/LiveBar";
import { LOOK_NAMES, LookChoice, Painted } from "../pictures/Painted";
import { PictureStage } from "../pictures/PictureStage";
import { Strip } from "../pictures/Strip";
import { ScoresFold } from "../scores/ScoresFold";
import { Spotlight } from "../stage/layers";
import { indexIn } from "../stage/view";
import { Wipe } from "../stage/Wipe";
import { linked, yesOrNo } from "../state/linked";
import { live } from "../state/live";
import { options } from "../state/options";
import { opened, pointer } from "../state/pictures";
import { result } from "../state/results";
import { look } from "../state/route";
import { prepareEditing } from "../state/workspace";
import { Button } from "../ui/Button";
import { counted } from "../ui/format";
import { useKeys } from "../ui/useKeys";
import { Cutout, CutoutControls, isPreviewChosen, isPreviewing, showsCutout } from "./cutout";
import { Exports } from "./Exports";
import { Classes, Objects } from "./Objects";
import { Preview } from "./preview";
import { Selection } from "./Selection";
import { BrushTip, Clicks, Corners, Doubt, Pointed, Shapes, Trace } from "./shapes";
import { Toolbar } from "./Toolbar";
import { applyTool, isBrushing, tool } from "./tools";
import { TOOLS } from "./toolset";

const isComparing = linked("compare", false, yesOrNo);
const shownLook = computed(() => look.value ?? "outlines");

/** The segment under the pointer. Moving within it changes nothing on screen. */
const hovered = computed(() => {
  const [now, point] = [result.value, pointer.value];
  if (!now || !point || tool.value !== "click") return undefined;
  return now.segments[now.regions.labels[indexIn(now.regions, now.regions, point)] - 1];
});

/** A thin white over the segment, and nothing elsewhere. */
const VEIL = { inside: [255, 255, 255, 56], outside: [0, 0, 0, 0] };

function Hover() {
  const [regions, label] = [result.value?.regions, hovered.value?.label];
  return regions && label ? <Spotlight regions={regions} label={label} {...VEIL} /> : null;
}

function Note() {
  const [now, segment] = [result.value, hovered.value];
  if (!now) return null;
  const all = counted(now.regions.count, "segment");
  return <>{segment ? `${all} · this one has ${counted(segment.area, "pixel")}` : all}</>;
}

/** How long the options must rest before the workers get ready for a selection. */
const IDLE_MS = 400;

/** On a large picture this takes a second, which is better spent while the user aims. */
function usePreparedEditing(hasResult: boolean) {
  const [session, given] = [opened.value?.session, options.value];
  useEffect(() => {
    if (!session || !hasResult) return;
    const preparing = new AbortController();
    const timer = setTimeout(
      () => prepareEditing(session, { ...given, signal: preparing.signal }),
      IDLE_MS,
    );
    return () => {
      clearTimeout(timer);
      preparing.abort();
    };
  }, [session, given, hasResult]);
}

function WorkStage() {
  const now = result.value;
  useEffect(() => {
    if (now && performance.getEntriesByName("first-result").length === 0)
      performance.mark("first-result");
  }, [now]);

  usePreparedEditing(Boolean(now) && !live.value);

  const painted = now && <Painted regions={now.regions} means={now.means} look={shownLook.value} />;
  const title = LOOK_NAMES[shownLook.value];
  const segments = isComparing.value ? <Wipe sides={["Photo", title]}>{painted}</Wipe> : painted;
  if (live.value) {
    return (
      <PictureStage
        title={opened.value?.frame ? `${live.value.name}: ${title}` : title}
        note={<Note />}
      >
        {segments}
      </PictureStage>
    );
  }
  return (
    <PictureStage
      title={showsCutout.value ? "Cut-out" : title}
      note={
        isPreviewing.value ? !showsCutout.value && "select something to see its cut-out" : <Note />
      }
      onPick={(point, input) => applyTool([point], input)}
      onStroke={TOOLS[tool.value].drags ? applyTool : undefined}
      trace={(points) => <Trace points={points} />}
    >
      {showsCutout.value ? (
        <Cutout key={opened.value?.key} />
      ) : (
        <>
          {segments}
          <Hover />
          <Shapes />
          {tool.value === "object" && <Preview />}
        </>
      )}
      <Pointed />
      {tool.value === "refine" && <Doubt />}
      <Clicks />
      <Corners />
      {isBrushing.value && <BrushTip />}
    </PictureStage>
  );
}

function SegmentControls() {
  const compare = () => (isComparing.value = !isComparing.value);
  useKeys({ w: compare });
  return (
    <>
      <div class="row looks">
        <LookChoice value={shownLook.value} withPhoto />
        <Button
          icon={SquareSplitHorizontal}
          terse
          shortcut="W"
          aria-pressed={isComparing.value}
          onClick={compare}
        >
          Compare
        </Button>
      </div>
      <Detail />
    </>
  );
}

function togglePreview() {
  isPreviewChosen.value = !isPreviewing.value;
  if (tool.value === "refine") tool.value = "object";
}

function Dock() {
  useKeys({ u: togglePreview });
  return (
    <div class="dock work-dock">
      <div class="row">
        {isPreviewing.value && !live.value ? <CutoutControls /> : <SegmentControls />}
        {!live.value && (
          <Button
            icon={Scissors}
            shortcut="U"
            aria-pressed={isPreviewing.value}
            onClick={togglePreview}
          >
            Cut-out
          </Button>
        )}
      </div>
    </div>
  );
}

/** From a photograph to the mask that the user wanted. */
export function WorkView() {
  return (
    <main class="view">
      <Strip />
      <section class="scene" aria-label="Picture">
        {live.value ? <LiveBar /> : <Toolbar />}
        <WorkStage />
        <Dock />
      </section>
      <div class="panel">
        <About />
        {!live.value && (
          <>
            <Selection />
            <Exports />
            <Objects />
            <Classes />
          </>
        )}
        <Options />
        {!live.value && <ScoresFold />}
      </div>
    </main>
  );
}
