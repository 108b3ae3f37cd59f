// The page's side of the site's service worker.

/** Past this, the page starts on one thread rather than wait to be isolated. */
const PATIENCE_MS = 3000;
/** Leaves the network and the cores to the first picture. */
const KEEP_AFTER_MS = 1000;
const RELOADED = "cmmh-reloaded-for-threads";

async function activeWorker(): Promise<ServiceWorker | null> {
  const registration = await navigator.serviceWorker.register("sw.js");
  await registration.update().catch(() => undefined);
  const newest = registration.installing ?? registration.waiting ?? registration.active;
  while (newest && newest.state !== "activated" && newest.state !== "redundant") {
    await new Promise((changed) => newest.addEventListener("statechange", changed, { once: true }));
  }
  return registration.active;
}

/** Whether the page is now reloading, to come back with the headers that allow threads. */
async function reloadForThreads(): Promise<boolean> {
  // Not in sessionStorage: Chromium gives an isolated page another process, and what that removes
  // can still be there for the next page that is not isolated, as after a hard reload.
  const tried = history.state === RELOADED;
  if (tried) history.replaceState(null, "");
  // A frame cannot be isolated by itself, and under a worker the page has had the headers already.
  const hopeless = tried || window.top !== window || navigator.serviceWorker.controller;
  if (crossOriginIsolated || hopeless) return false;

  const patience = new Promise<null>((giveUp) => setTimeout(giveUp, PATIENCE_MS, null));
  if (!(await Promise.race([activeWorker(), patience]))) return false;
  history.replaceState(RELOADED, "");
  location.reload();
  return true;
}

/** Has the worker store the site, with whichever of the two wasm builds this browser loads. */
function keepForOffline(): void {
  new PerformanceObserver((entries) => {
    for (const { name: wasm } of entries.getEntries()) {
      if (!wasm.endsWith(".wasm")) continue;
      const keep = () => activeWorker().then((worker) => worker?.postMessage(wasm), ignore);
      setTimeout(keep, KEEP_AFTER_MS);
    }
  }).observe({ type: "resource", buffered: true });
}

function ignore(): void {}

/**
 * Gets threads on a host that cannot set headers, and makes the site work offline.
 *
 * The page awaits this before it shows anything. The one reload that threads may need comes
 * before it resolves, so it cannot take any work away.
 */
export async function prepareSite(): Promise<void> {
  // Private windows and blocked storage refuse the worker, and the page does without.
  if (await reloadForThreads().catch(ignore)) await new Promise(ignore);
  keepForOffline();
}
