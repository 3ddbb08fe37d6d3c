// Starts the explorer, on the work that was reloaded or the scene of its link.

import "./ui/page.css";

import { compiledModule } from "volery/internal/module";
import { Core } from "volery/internal/core";
import { Engine } from "./engine/engine";
import { Session } from "./session";
import { Address } from "./share/address";
import { chosenControls } from "./share/link";
import { Stage } from "./stage/stage";
import { element } from "./ui/dom";
import { layOut } from "./ui/layout";
import { listenForUndo } from "./ui/undo-buttons";

/** Those who ask for less motion get a still picture of a flock that has already formed. */
const STILL_STEP = 200;

async function start(): Promise<void> {
  const wasm = await compiledModule();
  const core = await Core.load(wasm);
  const sky = element("div", { class: "sky", role: "application", "aria-label": "The flock" });
  const session = new Session(new Engine(wasm), core.tables, new Stage(sky, core));
  session.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  layOut(session, sky, chosenControls(location.hash));
  Object.assign(window, { volery: session }); // for the browser's console, and for tests

  listenForUndo(session);
  const isDefaultScene = !(await new Address(session).start());
  if (isDefaultScene && !session.playing) await session.engine.ask("advance", STILL_STEP);
  await session.runFrameLoop();
}

start().catch((error: unknown) => {
  const message = `Volery could not start. It needs a browser with WebAssembly SIMD, as all have had since 2023. (${String(error)})`;
  document.body.replaceChildren(element("p", { class: "waiting", role: "alert" }, message));
});
