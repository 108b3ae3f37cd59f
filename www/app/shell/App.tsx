import { type Mode, mode } from "../state/route";
import { lazy } from "../ui/lazy";
import { WorkView } from "../work/WorkView";
import { DropTarget } from "./DropTarget";
import { Header } from "./Header";
import { Notices } from "./Notices";

const VIEWS = {
  work: WorkView,
  inspect: lazy(async () => (await import("./later")).InspectView),
  teach: lazy(async () => (await import("./later")).TeachView),
  tune: lazy(async () => (await import("./later")).TuneView),
} satisfies Record<Mode, unknown>;

export function App() {
  const View = VIEWS[mode.value];
  return (
    <>
      <Header />
      <View />
      <Notices />
      <DropTarget />
    </>
  );
}
