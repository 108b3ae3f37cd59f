// Other people's servers, for the tests in tests/extra.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Runs `command(port)` until `stop` is called or the test ends, and waits for it to answer. */
export async function startServer(t, command, options) {
  const port = await freePort();
  const [program, ...args] = command(port).split(" ");
  // In a process group of its own, so that its children end with it.
  const child = spawn(program, args, { ...options, detached: true, stdio: "pipe" });
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text));
  await once(child, "spawn");

  const running = () => child.exitCode === null && child.signalCode === null;
  const stop = async () => running() && (process.kill(-child.pid), await once(child, "exit"));
  t.after(stop);
  const url = `http://127.0.0.1:${port}/`;
  while (!(await fetch(url).catch(() => undefined))) {
    if (!running()) throw new Error(`${program} ended: ${said}`);
    await sleep(200);
  }
  return { url, stop };
}
