// The element's worker. It handles messages one at a time, in their order.

import { Core } from "../core";
import type { FromWorker, ToWorker } from "./messages";
import { messageOf, Player } from "./player";

const tell = (message: FromWorker): void => postMessage(message);

let player: Player;
let queue = Promise.resolve();

async function handle(message: ToWorker): Promise<void> {
  if (message.type === "start") player = new Player(await Core.load(message.module), message.canvases, tell);
  else if (message.type === "present") player.present(message.presentation);
  else {
    const { id, method, parameters } = message;
    try {
      const result = await (player[method] as (...given: unknown[]) => unknown).apply(player, parameters);
      tell({ type: "response", id, result });
    } catch (error) {
      tell({ type: "response", id, error: messageOf(error) });
    }
  }
}

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  queue = queue.then(() => handle(data)).catch(reportError);
};
