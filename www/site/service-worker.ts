// sw.js: adds the headers that allow threads, and answers from a stored copy when offline.
//
// The page comes from the network if that answers, so a visit rarely gets an old version. It names its
// scripts by a folder that changes with their content, so those may come from the store.

declare const self: ServiceWorkerGlobalScope;
/** Filled in by the build: this version, and its files but for the page and the wasm. */
declare const SITE: { version: string; files: string[] };

/** How long a host may take before the stored copy answers for it. */
const PATIENCE_MS = 3000;

const scope = self.registration.scope;
/** Sites on one host share their storage. */
const PREFIX = `cmmh ${scope} `;

function isolated(response: Response): Response {
  // A redirect cannot be changed, and its target passes through here again.
  if (response.status === 0) return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}

async function ourStores(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX));
}

async function stored(url: string): Promise<Response | undefined> {
  for (const cacheName of (await ourStores()).reverse()) {
    const found = await caches.match(url, { cacheName, ignoreSearch: true, ignoreVary: true });
    if (found) return found;
  }
}

async function answer(request: Request, path: string): Promise<Response> {
  const copy = await stored(path === "index.html" ? scope : request.url).catch(() => undefined);
  if (path.startsWith("app-")) return copy ?? fetch(request);
  const fresh = fetch(request, { cache: "no-cache" });
  if (!copy) return fresh;
  // The copy stands in for a host that is out of reach, answers with an error, or hangs.
  const whole = fresh.then(async (response) => {
    if (response.status >= 400) return copy;
    await response.clone().arrayBuffer();
    return response;
  });
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  return Promise.race([whole.catch(() => copy), late]);
}

async function keep(wasm: string): Promise<void> {
  // A tab from before a deployment has nothing to add to this version.
  if (!wasm.startsWith(`${scope}app-${SITE.version}/`)) return;
  const store = await caches.open(PREFIX + SITE.version);
  async function add(url: string) {
    const fresh = new Request(url, { cache: "no-cache" });
    if (!(await store.match(url, { ignoreVary: true }))) await store.add(fresh);
  }
  // The page is kept only with all that it needs to run. A missing sample or notice costs only itself.
  const isVital = (url: string) => /\.(js|css|safetensors)$/.test(url);
  for (const url of [wasm, ...SITE.files.filter(isVital)]) await add(url);
  for (const url of SITE.files.filter((url) => !isVital(url))) await add(url).catch(() => {});
  await add(scope);
  // The version before stays, for tabs that are still open on it.
  for (const name of (await ourStores()).slice(0, -2)) {
    if (name !== PREFIX + SITE.version) await caches.delete(name);
  }
}

self.addEventListener("install", (event) => event.waitUntil(self.skipWaiting()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => event.waitUntil(keep(event.data)));
self.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  const [path] = url.slice(scope.length).split(/[?#]/);
  // Other sites may live in folders below this one.
  const ours = ["", "index.html", ...SITE.files].includes(path) || /^app-[0-9a-f]+\//.test(path);
  if (ours) event.respondWith(answer(event.request, path).then(isolated));
});

export {};
