// Learning options from labelled pictures, live.

import "./tune.css";

import { useEffect } from "preact/hooks";

import { exampleSet } from "../state/examples";
import { Comparison } from "./Comparison";
import { Curves } from "./Curves";
import { ExamplesGroup } from "./ExamplesGroup";
import { ResultGroup } from "./ResultGroup";
import { enter, search, searchPictures } from "./search";
import { SearchGroup, SearchSettings } from "./SearchGroup";

function Invitation() {
  return (
    <div class="tune-invitation stack">
      <h2>Find the settings that suit your pictures</h2>
      <p>
        Add a few pictures and their labels, then start the search. The labels of <code>a.jpg</code>{" "}
        are called <code>a.png</code>, <code>a_1.png</code>, <code>a.labels.png</code> or{" "}
        <code>a.seg</code>, with one grey level or colour for each region.
      </p>
      <p class="hint">
        No labels yet? Take some objects in the Work view, or correct a segmentation there and send
        it here. Nothing leaves this device.
      </p>
    </div>
  );
}

export function TuneView() {
  useEffect(enter, []);
  const now = search.value;
  return (
    <main class="view tune">
      <section class="scene" aria-label="The search">
        {now ? (
          <>
            {searchPictures.value && <Comparison search={now} pictures={searchPictures.value} />}
            <div class="dock">
              <Curves search={now} />
            </div>
          </>
        ) : (
          exampleSet.value === "own" && <Invitation />
        )}
      </section>
      <aside class="panel" aria-label="Tuning controls">
        <ExamplesGroup />
        <SearchGroup />
        <ResultGroup />
        <SearchSettings />
      </aside>
    </main>
  );
}
