import { Ellipsis, ImagePlus, Moon, Sun, Webcam } from "lucide-preact";
import { useState } from "preact/hooks";

import icon from "../icon.svg";
import { openFiles, saveWork, startAfresh } from "../state/files";
import { startCamera } from "../state/live";
import { attempt, notify } from "../state/notices";
import { wantedKey } from "../state/pictures";
import { goTo, type Mode, mode, MODES, step } from "../state/route";
import { goToStep } from "../state/steps";
import { switchTheme, theme } from "../state/theme";
import { link } from "../state/url";
import { work } from "../state/workspace";
import { Button } from "../ui/Button";
import { FileButton } from "../ui/FileButton";
import { Menu, MenuItem } from "../ui/Menu";
import { useKeys } from "../ui/useKeys";
import { Help } from "./Help";

const TABS: Record<Mode, [name: string, purpose: string]> = {
  work: ["Work", "Select, cut out and label objects"],
  inspect: ["Inspect", "See every hypothesis and its costs"],
  teach: ["Teach", "The method, step by step"],
  tune: ["Tune", "Learn options from labelled pictures"],
};

async function copyLink() {
  await navigator.clipboard.writeText(link());
  const isOwn = typeof wantedKey.value === "number";
  notify(
    isOwn ? "Link copied. Your picture is not in it: others will see a sample." : "Link copied.",
  );
}

export function Header() {
  const [showsHelp, setShowsHelp] = useState(false);
  const pickFiles = () => document.getElementById("open-pictures")?.click();
  const hasWork = work.value.pictures.length > 0;
  const isDark = theme.value === "dark";
  useKeys({ "?": () => setShowsHelp(true), "mod+o": pickFiles, "mod+s": saveWork });

  return (
    <header class="header">
      <div class="brand">
        <img src={icon} alt="" />
        <h1>CMMH</h1>
        <span class="hint">Segmentation from many hypotheses</span>
      </div>
      <nav class="tabs" aria-label="Views">
        {MODES.map((name) => (
          <button
            key={name}
            type="button"
            title={TABS[name][1]}
            aria-current={name === mode.value ? "page" : undefined}
            onClick={() => (name === "teach" ? goToStep(step.value) : goTo({ mode: name }))}
          >
            {TABS[name][0]}
          </button>
        ))}
      </nav>
      <div class="row">
        <FileButton
          id="open-pictures"
          icon={ImagePlus}
          look="primary"
          terse
          multiple
          onFiles={openFiles}
        >
          Open pictures
        </FileButton>
        <Button icon={Webcam} look="quiet" label="Use the camera" onClick={startCamera} />
        <Button
          icon={isDark ? Sun : Moon}
          look="quiet"
          label={isDark ? "Light theme" : "Dark theme"}
          onClick={switchTheme}
        />
        <Menu icon={Ellipsis} look="quiet" label="More">
          <MenuItem note=".cmmh" disabled={!hasWork} onClick={saveWork}>
            Save work to a file
          </MenuItem>
          <MenuItem onClick={pickFiles}>Open saved work</MenuItem>
          <MenuItem onClick={startAfresh}>Start afresh</MenuItem>
          <hr />
          <MenuItem onClick={() => attempt(copyLink)}>Copy a link to this view</MenuItem>
          <MenuItem note="?" onClick={() => setShowsHelp(true)}>
            Keys and credits
          </MenuItem>
        </Menu>
      </div>
      {showsHelp && <Help onClose={() => setShowsHelp(false)} />}
    </header>
  );
}
