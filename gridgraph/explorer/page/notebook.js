// The way in for `gg.explore`: an anywidget, whose messages go through the notebook's kernel.

/**
 * A widget has no server from which to import, so its files come as text. This gives a module an address,
 * after doing the same for those that it imports.
 */
function addressOf(path, files, addresses) {
  if (!addresses.has(path)) {
    const source = files[path].replace(/ from "(\.[^"]+)";/g, (_, relative) => {
      const imported = new URL(relative, `file:///${path}`).pathname.slice(1);
      return ` from "${addressOf(imported, files, addresses)}";`;
    });
    addresses.set(path, URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  }
  return addresses.get(path);
}

const LONGEST_PAUSE_MS = 250;

/** What all the displays of one widget share: the connection to Python, and the document. */
async function connect(model) {
  const files = model.get("_files");
  const addresses = new Map();
  const modules = ["app.js", "client.js", "document.js"].map(
    (path) => import(addressOf(path, files, addresses)),
  );
  const [{ App }, { Client }, { SharedDocument }] = await Promise.all(modules);
  for (const address of addresses.values()) URL.revokeObjectURL(address);

  const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
  let isPolling = false;
  let lastNews = 0;
  const client = new Client((bytes) => {
    model.send({ page, kind: "request" }, undefined, [bytes.buffer]);
    lastNews = performance.now();
    queueMicrotask(poll);
  });

  /** Python replies only while it handles a message; widget.py says why. */
  function poll() {
    if (isPolling || !client.isWaiting) return;
    isPolling = true;
    model.send({ page, kind: "poll" });
  }

  model.on("msg:custom", (content, buffers) => {
    if (content.page !== page) return;
    if (content.kind === "reply") {
      const [data] = buffers;
      lastNews = performance.now();
      client.receive(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    } else {
      isPolling = false;
      setTimeout(poll, Math.min(LONGEST_PAUSE_MS, (performance.now() - lastNews) / 10));
    }
  });
  // Or an endless rule would run on after the tab has gone.
  addEventListener("pagehide", () => model.send({ page, kind: "close" }));
  const lose = () =>
    client.close(
      "The notebook's kernel has stopped. “Save problem” still works here. Run the cell again, and the " +
        "new explorer will offer back any draft that this one kept.",
    );
  model.on("comm:close", lose);
  model.on("comm_live_update", lose);

  const shared = new SharedDocument(client);
  return { App, shared, begun: shared.begin() };
}

/** anywidget calls this once for each widget, and `render` for each display of it. */
export default () => {
  let connection = null;
  return {
    async render({ model, el }) {
      const { App, shared, begun } = await connection;
      // A shadow root keeps the notebook's styles out, and ours in.
      const host = el.appendChild(document.createElement("div"));
      host.dataset.lmSuppressShortcuts = "true"; // Or JupyterLab would take keys such as the arrows.
      const root = host.attachShadow({ mode: "open" });
      root.appendChild(document.createElement("style")).textContent = model.get("_files")["style.css"];
      const app = new App(root, shared, { ownsWindow: false });
      app.begin(begun);
      return () => app.close();
    },
    initialize({ model }) {
      connection = connect(model);
    },
  };
};
