// Node's ws on loopback. Prints its port, then sends every client each line of stdin.
import { stdin, stdout } from "node:process";
import { Buffer } from "node:buffer";
import { createInterface } from "node:readline";
import { WebSocketServer } from "ws";

const server = new WebSocketServer({ host: "127.0.0.1", port: 0, perMessageDeflate: false }, () =>
  stdout.write(`${server.address().port}\n`),
);
createInterface({ input: stdin }).on("line", (line) => {
  const bytes = Buffer.from(line);
  for (const client of server.clients) client.send(bytes, { binary: false });
});
