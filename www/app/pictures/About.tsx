import { Trash2 } from "lucide-preact";

import { notify } from "../state/notices";
import { current, type Entry, entries, neighbour, opened, show } from "../state/pictures";
import { edit } from "../state/workspace";
import { Button } from "../ui/Button";
import { whole } from "../ui/format";

async function remove({ key, name }: Entry) {
  const [next, previous] = [neighbour(1) as Entry, neighbour(-1)];
  show((next.sample && previous ? previous : next).key);
  await edit(async (work) => {
    await work.remove(key as number);
    notify(`Removed ${name}. Undo brings it back.`);
  });
}

/** The open picture's name, size and credit. */
export function About() {
  const [entry, session] = [current.value, opened.value?.session];
  const own = entries.value.filter(({ sample }) => !sample);
  const facts = entry &&
    session && [
      `${whole(session.width)} × ${whole(session.height)}`,
      entry.sample?.credit ?? `${own.indexOf(entry) + 1} of ${own.length}`,
    ];
  return (
    <section class="group about">
      <div>
        <h2>{entry?.sample?.title ?? entry?.name ?? "Picture"}</h2>
        <p class="hint">{facts?.join(" · ") ?? "None is open yet"}</p>
      </div>
      {entry && !entry.sample && (
        <Button
          icon={Trash2}
          look="quiet"
          label="Remove this picture"
          onClick={() => remove(entry)}
        />
      )}
    </section>
  );
}
