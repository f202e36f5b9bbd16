// Talking to the server.

export class Offline extends Error {
  message = "Cuecard is not answering. Start it again in the terminal: nothing has been lost.";
}

const LOCKED = "Cuecard was started again. Open the new address that it printed, in this browser, and this window will carry on.";

// The cookie has the token's job now, so keep the token off the screen and out of bookmarks.
if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname + location.hash);

async function send(method, path, query, body) {
  const raw = body instanceof Blob;
  const given = Object.entries(query ?? {}).filter(([, value]) => value !== undefined && value !== null);
  const response = await fetch(`/api/${path}?${new URLSearchParams(given)}`, {
    method,
    headers: { "Content-Type": raw ? "application/octet-stream" : "application/json" },
    body: raw ? body : JSON.stringify(body),
  }).catch(() => Promise.reject(new Offline()));
  if (response.ok) return response;
  // As Offline, so that the listener holds its sound until the window is let in again.
  if (response.status === 401) throw Object.assign(new Offline(), { message: LOCKED });
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? "Cuecard was stopped, or ran into a fault that the terminal shows. The story is safe.");
}

export function routes(prefix = "", always = {}) {
  const json = async (method, path, query, body) => (await send(method, path, { ...always, ...query }, body)).json();
  return {
    get: (path, query) => json("GET", prefix + path, query),
    post: (path, body = {}, query = {}) => json("POST", prefix + path, query, body),
    delete: (path, query) => json("DELETE", prefix + path, query),
    file: (path, query) => send("GET", prefix + path, { ...always, ...query }),
  };
}

export const server = routes();

export const storyRoutes = (name, seat = "owner") => routes(`stories/${encodeURIComponent(name)}`, { seat });

/** Not fetch, which cannot tell how far an upload has come. */
export function upload(file, { batch = crypto.randomUUID(), advance = () => {}, signal } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    signal?.addEventListener("abort", () => request.abort());
    request.onabort = () => reject(signal.reason);
    request.open("PUT", `/api/uploads/${batch}?${new URLSearchParams({ name: file.name })}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => advance(event.loaded);
    request.onload = () =>
      request.status === 200 ? resolve(request.response) : reject(new Error(request.response?.error ?? request.statusText));
    request.onerror = () =>
      reject(new Error(`${file.name} could not be sent. If it is a folder, drop the files in it. If not, check that Cuecard is running.`));
    request.send(file);
  });
}

/** Give `take` every change, through any number of lost connections. */
export function watch(query, take) {
  const waiting = new Map();
  let socket;
  let stopped = false;
  let locked = false;
  const connect = () => {
    if (stopped) return;
    let first = true;
    socket = new WebSocket(`ws://${location.host}/api/watch?${new URLSearchParams(query)}`);
    socket.onmessage = (event) => {
      const { echo, ...news } = JSON.parse(event.data);
      waiting.get(echo)?.();
      waiting.delete(echo);
      if (!stopped) take({ ...(locked && { trouble: null }), ...news, offline: false }, first);
      first = locked = false;
    };
    socket.onclose = async () => {
      for (const done of waiting.values()) done();
      if (!stopped) take({ offline: true }, false);
      // A WebSocket is not told why it was refused.
      if (first && !stopped && (await fetch("/", { method: "HEAD" }).catch(() => ({}))).status === 401) {
        locked = true;
        if (!stopped) take({ offline: true, trouble: { text: LOCKED } }, false);
      }
      setTimeout(connect, 1000);
    };
  };
  connect();
  return {
    /** Resolves once all that has happened so far has been taken. */
    caughtUp: () => new Promise((done) => {
      if (socket.readyState !== WebSocket.OPEN) return done();
      const echo = crypto.randomUUID();
      waiting.set(echo, done);
      socket.send(echo);
    }),
    stop() {
      stopped = true;
      socket.close();
    },
  };
}
