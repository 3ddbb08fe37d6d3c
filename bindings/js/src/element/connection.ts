// The worker and the canvases of one <volery-flock>, from when it enters a page until it leaves.

import workerSource from "volery:worker";
import { VoleryError } from "../error";
import { compiledModule } from "../module";
import type { FromWorker, Presentation, Requests, ToWorker } from "./messages";

const NO_WORKER =
  "its worker could not start: a Content-Security-Policy must allow worker-src blob: and 'wasm-unsafe-eval'";

export class Connection {
  readonly canvases = { gpu: document.createElement("canvas"), flat: document.createElement("canvas") };
  private readonly started: Promise<void>;
  private worker?: Worker;
  private source = "";
  /** Why no more is answered. */
  private ending: VoleryError | null = null;
  private readonly pending = new Map<
    number,
    { resolve(result: unknown): void; reject(error: unknown): void }
  >();
  private nextId = 0;

  /** `report` gets the errors that answer no request. */
  constructor(private readonly report: (error: VoleryError) => void) {
    for (const canvas of Object.values(this.canvases)) canvas.style.visibility = "hidden";
    this.started = this.start().catch((error: unknown) =>
      this.close(
        `it needs WebAssembly SIMD and OffscreenCanvas, as browsers have had since 2023 (${String(error)})`,
      ),
    );
  }

  get isClosed(): boolean {
    return this.ending !== null;
  }

  present(presentation: Presentation): void {
    void this.send({ type: "present", presentation });
  }

  ask<Method extends keyof Requests>(
    method: Method,
    ...parameters: Parameters<Requests[Method]>
  ): Promise<Awaited<ReturnType<Requests[Method]>>> {
    if (this.ending) return Promise.reject(this.ending);
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve, reject });
      this.send({ type: "request", id, method, parameters }).catch((error: unknown) =>
        this.receive({ type: "response", id, error: `it takes only plain data (${String(error)})` }),
      );
    });
  }

  /** The worker takes the module's memory and the GPU's with it. */
  close(reason: string): void {
    this.ending ??= new VoleryError(reason);
    this.worker?.terminate();
    this.worker = undefined;
    URL.revokeObjectURL(this.source);
    for (const canvas of Object.values(this.canvases)) canvas.remove();
    for (const request of this.pending.values()) request.reject(this.ending);
    this.pending.clear();
  }

  private async start(): Promise<void> {
    const module = await compiledModule();
    if (this.isClosed) return;
    const gpu = this.canvases.gpu.transferControlToOffscreen();
    const flat = this.canvases.flat.transferControlToOffscreen();
    // A worker's own file could not come from another origin, as a script from a CDN does.
    this.source = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
    this.worker = new Worker(this.source, { name: "volery-flock" });
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => this.receive(data);
    this.worker.onerror = (event): void => {
      const wasAsked = this.pending.size > 0;
      event.preventDefault();
      this.close(event.message || NO_WORKER);
      if (this.ending && !wasAsked) this.report(this.ending);
    };
    this.worker.postMessage({ type: "start", module, canvases: { gpu, flat } } satisfies ToWorker, [
      gpu,
      flat,
    ]);
  }

  private async send(message: ToWorker): Promise<void> {
    await this.started;
    this.worker?.postMessage(message);
  }

  private receive(message: FromWorker): void {
    if (message.type === "error") this.report(new VoleryError(message.error));
    else if (message.type === "layers")
      for (const name of ["gpu", "flat"] as const)
        this.canvases[name].style.visibility = message.layers[name] ? "" : "hidden";
    else {
      const request = this.pending.get(message.id);
      this.pending.delete(message.id);
      if (message.error === undefined) request?.resolve(message.result);
      else request?.reject(new VoleryError(message.error));
    }
  }
}
