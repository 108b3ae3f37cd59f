import "./pictures.css";

import { useEffect, useRef, useState } from "preact/hooks";

import { stopLive } from "../state/live";
import { type Entry, entries, neighbour, show, wantedKey } from "../state/pictures";
import { counted } from "../ui/format";
import { useKeys } from "../ui/useKeys";

/** A URL for a file, for as long as it is shown. */
function useFileUrl(file: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!file) return;
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [file]);
  return url;
}

function Thumbnail({
  entry: { key, name, sample, inWork },
  isShown,
}: {
  entry: Entry;
  isShown: boolean;
}) {
  const button = useRef<HTMLButtonElement>(null);
  const ownUrl = useFileUrl(sample ? undefined : inWork?.file);
  // Most browsers cannot draw a TIFF. Its name then stands in for it.
  const [isDrawable, setIsDrawable] = useState(true);
  const url = sample?.thumbnail ?? ownUrl;
  const objects = inWork?.objects.length ?? 0;
  const title = sample?.title ?? name;

  useEffect(() => {
    if (isShown) button.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isShown]);

  return (
    <button
      ref={button}
      type="button"
      class="thumbnail"
      title={sample ? `${title} (${sample.credit})` : title}
      aria-label={objects > 0 ? `${title}, ${counted(objects, "object")}` : title}
      aria-current={isShown}
      tabIndex={isShown ? 0 : -1}
      onClick={() => (stopLive(), show(key))}
    >
      {isDrawable ? (
        url && (
          <img
            src={url}
            alt=""
            loading="lazy"
            decoding="async"
            draggable={false}
            onError={() => setIsDrawable(false)}
          />
        )
      ) : (
        <span>{name}</span>
      )}
      {objects > 0 && <b>{objects}</b>}
    </button>
  );
}

const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

function stepBy(offset: number): void {
  const next = neighbour(offset);
  if (next) show(next.key);
}

/** The user's pictures and the samples. It is one tab stop, and arrow keys move along it. */
export function Strip() {
  useKeys({ n: () => stepBy(1), p: () => stepBy(-1) });
  const groups = [
    { title: "Yours", members: entries.value.filter(({ sample }) => !sample) },
    { title: "Samples", members: entries.value.filter(({ sample }) => sample) },
  ];
  return (
    <nav
      class="strip"
      aria-label="Pictures"
      onKeyDown={(event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        stepBy(ARROWS[event.key]);
        const place = entries.value.findIndex(({ key }) => key === wantedKey.value);
        event.currentTarget.querySelectorAll("button")[place].focus();
      }}
    >
      {groups.map(
        ({ title, members }) =>
          members.length > 0 && [
            <span key={title} class="hint">
              {title}
            </span>,
            members.map((entry) => (
              <Thumbnail key={entry.key} entry={entry} isShown={entry.key === wantedKey.value} />
            )),
          ],
      )}
    </nav>
  );
}
