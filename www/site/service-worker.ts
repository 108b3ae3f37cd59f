// sw.js: adds the headers that allow threads, and answers from a stored copy when offline.
//
// The page always comes from the network if it can, so no visit gets an old version. It names its
// scripts by a folder that changes with their content, so those may come from the store.

declare const self: ServiceWorkerGlobalScope;
/** Filled in by the build: this version, and its files but for the page and the wasm. */
declare const SITE: { version: string; files: string[] };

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
  const copy = () => stored(path === "index.html" ? scope : request.url).catch(() => undefined);
  if (path.startsWith("app-")) return (await copy()) ?? fetch(request);
  try {
    return await fetch(request, { cache: "no-cache" });
  } catch {
    return (await copy()) ?? Response.error();
  }
}

async function keep(wasm: string): Promise<void> {
  // A tab from before a deployment has nothing to add to this version.
  if (!wasm.startsWith(`${scope}app-${SITE.version}/`)) return;
  const store = await caches.open(PREFIX + SITE.version);
  // The page goes last: offline, the newest page must find all that it names.
  for (const url of [wasm, ...SITE.files, scope]) {
    const fresh = new Request(url, { cache: "no-cache" });
    if (!(await store.match(url, { ignoreVary: true }))) await store.add(fresh);
  }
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
