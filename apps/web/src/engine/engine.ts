// The page's handle on the simulation in the worker.

import workerSource from "volery:worker";
import type { Action } from "../setup/editor";
import { VoleryError } from "volery/internal/core";
import type { Simulation } from "./simulation";

type Method = keyof Simulation;

export interface WorkerRequest {
  id: number;
  method: Method;
  parameters: unknown[];
}

export interface WorkerResponse {
  id: number;
  result?: unknown;
  refusal?: string;
}

/** One step of a huge flock can take minutes. A new scene waits this long for it, and then gets a new worker. */
const STUCK_AFTER_MS = 3000;

/** Whether the request needs nothing from the present worker. */
function replacesScene({ method, parameters }: WorkerRequest): boolean {
  return method === "apply" && ["open", "restore"].includes((parameters[0] as Action).type);
}

export class Engine {
  private readonly source = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  private worker: Worker;
  private readonly pending = new Map<
    number,
    { request: WorkerRequest; finish(response: WorkerResponse): void }
  >();
  private readonly queued = new Map<string, (() => Promise<void>) | null>();
  private nextId = 0;

  constructor(private readonly module: WebAssembly.Module) {
    this.worker = this.startWorker();
  }

  /** Calls a method of the simulation. Calls are answered in order; a refusal rejects. */
  ask<Name extends Method>(
    method: Name,
    ...parameters: Parameters<Simulation[Name]>
  ): Promise<ReturnType<Simulation[Name]>> {
    const request: WorkerRequest = { id: this.nextId++, method, parameters };
    this.worker.postMessage(request);
    if (replacesScene(request)) setTimeout(() => this.replaceStuckWorker(request), STUCK_AFTER_MS);
    return new Promise((resolve, reject) => {
      const finish = ({ result, refusal }: WorkerResponse): void =>
        refusal === undefined
          ? resolve(result as ReturnType<Simulation[Name]>)
          : reject(new VoleryError(refusal));
      this.pending.set(request.id, { request, finish });
    });
  }

  /** Of the tasks of one kind that arrive while another runs, only the last is run, so a drag never piles up. */
  latest(kind: string, task: () => Promise<void>): void {
    const busy = this.queued.has(kind);
    this.queued.set(kind, busy ? task : null);
    if (busy) return;
    void task().finally(() => {
      const next = this.queued.get(kind);
      this.queued.delete(kind);
      if (next) this.latest(kind, next);
    });
  }

  private startWorker(): Worker {
    const worker = new Worker(this.source);
    worker.postMessage(this.module);
    worker.onmessage = ({ data }: MessageEvent<WorkerResponse>): void => this.deliver(data);
    return worker;
  }

  private deliver(response: WorkerResponse): void {
    this.pending.get(response.id)?.finish(response);
    this.pending.delete(response.id);
  }

  /** The new worker's empty world answers the older requests, except those that were meant for the old scene. */
  private replaceStuckWorker(opening: WorkerRequest): void {
    const [oldest] = this.pending.keys();
    if (!(oldest < opening.id)) return;
    this.worker.terminate();
    this.worker = this.startWorker();
    for (const { request } of this.pending.values()) {
      if (request.id < opening.id && ["apply", "advance", "share"].includes(request.method))
        this.deliver({ id: request.id, refusal: "The last scene was too slow, and has been stopped." });
      else this.worker.postMessage(request);
    }
  }
}
