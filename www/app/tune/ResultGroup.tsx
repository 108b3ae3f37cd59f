import { type Generation, type Options, readParameters, writeParameters } from "cmmh";
import { Check, Download, FolderOpen } from "lucide-preact";

import { attempt, notify } from "../state/notices";
import { chooseOptions, options, settingsOf } from "../state/options";
import { mode } from "../state/route";
import { segmenter } from "../state/segmenter";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { FileButton } from "../ui/FileButton";
import { OBJECTIVES } from "./objectives";
import { type Search, search } from "./search";
import { inUse, startedElsewhere, verdict } from "./verdict";

function apply(found: Options, from: string): void {
  chooseOptions(found);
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

function Table({ search: { start, varied, plan }, last }: { search: Search; last: Generation }) {
  const { label } = OBJECTIVES[plan.objective];
  const { baselineTraining: training, baselineHeldBack: heldBack } = last;
  const columns = [
    { title: "In use", options: options.value, ...inUse.value },
    ...(startedElsewhere.value ? [{ title: "Baseline", options: start, training, heldBack }] : []),
    { title: "Best", options: last.best, ...last },
  ];
  const row = (name: string, cell: (column: (typeof columns)[number]) => string | undefined) => [
    name,
    ...columns.map((column) => cell(column) ?? "–"),
  ];
  const rows = [
    ...varied.map((name) => row(name, (column) => String(settingsOf(column.options)[name]))),
    row(`${label}, training`, (column) => column.training?.toFixed(3)),
    row(`${label}, held back`, (column) => column.heldBack?.toFixed(3)),
  ];
  return (
    <table class="table" id="tune-result">
      <thead>
        <tr>
          <td />
          {columns.map(({ title }) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {cells.map((cell, index) => (
              <td key={index}>{cell}</td>
            ))}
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
      {verdict.value && (
        <p id="tune-verdict" class={verdict.value.isLoss ? "hint tune-fault" : "hint"}>
          {verdict.value.text}
        </p>
      )}
      <div class="row even">
        <Button
          icon={Check}
          look={verdict.value?.isGain ? "primary" : undefined}
          disabled={!last}
          onClick={() => apply(last!.best, "the tuned parameters")}
        >
          {verdict.value?.isLoss ? "Apply anyway" : "Apply"}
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
