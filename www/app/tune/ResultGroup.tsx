import { type Generation, type Options, readParameters, writeParameters } from "cmmh";
import { Check, Download, FolderOpen } from "lucide-preact";

import { attempt, notify } from "../state/notices";
import { options, settingsOf } from "../state/options";
import { mode } from "../state/route";
import { segmenter } from "../state/segmenter";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { FileButton } from "../ui/FileButton";
import { OBJECTIVES } from "./objectives";
import { type Search, search } from "./search";

function apply(found: Options, from: string): void {
  options.value = found;
  mode.value = "work";
  notify(`Now segmenting with ${from}.`);
}

async function save(found: Options): Promise<void> {
  download(await writeParameters(await segmenter, found), "cmmh-parameters.json");
}

function load([file]: File[]): void {
  void attempt(
    async () => apply(await readParameters(await segmenter, file), file.name),
    file.name,
  );
}

function Table({ search: { start, tuning, plan }, last }: { search: Search; last: Generation }) {
  const [before, after] = [settingsOf(start), settingsOf(last.best)];
  const { label } = OBJECTIVES[plan.objective];
  const rows = [
    ...tuning.varied.map((name) => [name, String(before[name]), String(after[name])]),
    [`${label}, training`, last.baselineTraining.toFixed(3), last.training.toFixed(3)],
    [`${label}, held back`, last.baselineHeldBack?.toFixed(3), last.heldBack?.toFixed(3)],
  ];
  return (
    <table class="table" id="tune-result">
      <thead>
        <tr>
          <td />
          <th scope="col">Baseline</th>
          <th scope="col">Best</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, baseline = "–", best = "–"]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{baseline}</td>
            <td>
              <b>{best}</b>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ResultGroup() {
  const last = search.value?.history.at(-1);
  return (
    <section class="group">
      <h2>Parameters</h2>
      {last && <Table search={search.value!} last={last} />}
      <div class="row even">
        <Button
          icon={Check}
          look="primary"
          disabled={!last}
          onClick={() => apply(last!.best, "the tuned parameters")}
        >
          Apply
        </Button>
        <Button icon={Download} disabled={!last} onClick={() => attempt(() => save(last!.best))}>
          Export
        </Button>
        <FileButton id="tune-parameters" icon={FolderOpen} accept=".json" onFiles={load}>
          Load
        </FileButton>
      </div>
    </section>
  );
}
