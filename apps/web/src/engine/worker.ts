// The worker. Its first message is the wasm module, and the others are calls to the simulation.

import { buffersOf } from "volery/internal/render/picture";
import { Core } from "volery/internal/core";
import type { WorkerRequest, WorkerResponse } from "./engine";
import { type Frame, Simulation } from "./simulation";

function respond(simulation: Simulation, { id, method, parameters }: WorkerRequest): void {
  try {
    const result = (simulation[method] as (...given: unknown[]) => unknown).apply(simulation, parameters);
    const transfer = method === "frame" && result ? buffersOf((result as Frame).picture) : [];
    postMessage({ id, result } satisfies WorkerResponse, { transfer });
  } catch (error) {
    postMessage({
      id,
      refusal: error instanceof Error ? error.message : String(error),
    } satisfies WorkerResponse);
  }
}

onmessage = (first: MessageEvent<WebAssembly.Module>): void => {
  const ready = Core.load(first.data).then((core) => new Simulation(core));
  onmessage = ({ data }: MessageEvent<WorkerRequest>): void =>
    void ready.then((simulation) => respond(simulation, data));
};
