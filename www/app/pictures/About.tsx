import { live } from "../state/live";
import { notify } from "../state/notices";
import {
  current,
  type Entry,
  entries,
  neighbour,
  openSession,
  show,
  wantedKey,
} from "../state/pictures";
import { edit } from "../state/workspace";
import { whole } from "../ui/format";
import { RemoveButton } from "../ui/RemoveButton";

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
  const session = openSession.value;
  if (live.value) {
    return (
      <section class="group">
        <h2>{live.value.name}</h2>
        <p class="hint">
          Each frame is segmented on this device. Keep one to select and export in it.
        </p>
      </section>
    );
  }
  // A picture that does not open must still have its name, and its button to remove it.
  const entry = current.value ?? entries.value.find(({ key }) => key === wantedKey.value);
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
        <p class="hint">{facts?.join(" · ") ?? "Not open"}</p>
        {session?.notes.map((note) => (
          <p key={note} class="hint">
            {note}
          </p>
        ))}
      </div>
      {entry && !entry.sample && (
        <RemoveButton label="Remove this picture" onRemove={() => remove(entry)} />
      )}
    </section>
  );
}
