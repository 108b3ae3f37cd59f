import { computed } from "@preact/signals";
import { Camera, Pause, Play, Square } from "lucide-preact";

import { openFiles } from "../state/files";
import { isPaused, live, stillOf, stopLive } from "../state/live";
import { attempt } from "../state/notices";
import { liveFrame } from "../state/pictures";
import { Button } from "../ui/Button";
import { useKeys } from "../ui/useKeys";

const hasFrame = computed(() => Boolean(liveFrame.value));

function keepFrame(): void {
  const [source, photo] = [live.peek(), liveFrame.peek()?.photo];
  if (source && photo) void attempt(async () => openFiles([await stillOf(source, photo)]));
}

/** The controls of a camera or a video, in place of the tools. */
export function LiveBar() {
  const { video, isCamera } = live.value ?? {};
  useKeys({ k: keepFrame, escape: stopLive });
  return (
    <div class="toolbar row">
      <Button
        icon={Camera}
        look="primary"
        shortcut="K"
        disabled={!hasFrame.value}
        onClick={keepFrame}
      >
        Keep this frame
      </Button>
      <Button
        icon={isPaused.value ? Play : Pause}
        terse
        onClick={() => (video?.paused ? attempt(() => video.play()) : video?.pause())}
      >
        {isPaused.value ? "Play" : "Pause"}
      </Button>
      <Button icon={Square} terse shortcut="Esc" onClick={stopLive}>
        {isCamera ? "Stop the camera" : "Close the video"}
      </Button>
    </div>
  );
}
