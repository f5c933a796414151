// Keeps one whole build for offline use. The builder puts BUILD and FILES (path -> hash) above this line.
const ROOT = registration.scope;
const FAMILY = `eternity2 ${ROOT} build `;
const CACHE = FAMILY + BUILD;

// Every file is checked against its hash, so a build that changes on the server meanwhile fails whole, and is retried.
async function fill() {
  const cache = await caches.open(CACHE);
  const waiting = Object.entries(FILES);
  async function lane() {
    for (let next; (next = waiting.pop()); ) {
      const [path, integrity] = next, hashed = path.startsWith("assets/");
      const kept = hashed && (await caches.match(ROOT + path));
      const response = kept || (await fetch(ROOT + path, { integrity, cache: hashed ? "default" : "no-cache" }));
      await cache.put(ROOT + path, response.redirected ? new Response(response.body, response) : response);
    }
  }
  await Promise.all([lane(), lane(), lane(), lane()]);
  await skipWaiting();
}

// The build before this one stays, since a tab that is still running it may need its assets.
async function takeOver() {
  const others = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await clients.claim();
}

async function answer(request) {
  const url = new URL(request.url), path = (url.origin + url.pathname).slice(ROOT.length).replace(/index\.html$/, "");
  if (`${path}/` in FILES) return Response.redirect(`${ROOT}${path}/${url.search}`);
  const cacheName = path.startsWith("assets/") ? undefined : CACHE;
  const kept = await caches.match(ROOT + path, { cacheName, ignoreVary: true });
  if (kept) return kept;
  try {
    return await fetch(request);
  } catch (error) {
    const missing = request.mode === "navigate" && (await caches.match(`${ROOT}404.html`, { cacheName }));
    if (!missing) throw error;
    return new Response(missing.body, { status: 404, headers: missing.headers });
  }
}

addEventListener("install", (event) => event.waitUntil(fill()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(ROOT)) event.respondWith(answer(event.request));
});
