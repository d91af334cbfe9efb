// The way in for `gridgraph explore`: the whole window, and a WebSocket to the server.

import { App } from "./app.js";
import { Client } from "./client.js";
import { SharedDocument } from "./document.js";

const socket = new WebSocket(new URL("socket", location.href.replace("http", "ws")));
const client = new Client((bytes) => socket.send(bytes));
const shared = new SharedDocument(client);
const app = new App(document.body, shared, { ownsWindow: true });

socket.binaryType = "arraybuffer";
socket.addEventListener("open", () => app.begin(shared.begin()));
socket.addEventListener("message", (event) => client.receive(new Uint8Array(event.data)));
socket.addEventListener("close", () => {
  client.close(
    "The explorer has stopped, and “Save problem” still works. Run gridgraph explore again, and it will " +
      "offer back any draft that this one kept.",
  );
});
addEventListener("beforeunload", (event) => {
  if (shared.isAtRisk) event.preventDefault();
});
