// Filming: the flight is stepped and drawn frame by frame, so the film never depends on how fast that goes.

import type { Session } from "../session";
import type { Viewport } from "volery/internal/render/viewport";

/** A film is held by the browser until it is saved, so it ends at this size. */
export const MAX_MEGABYTES = 500;

export interface FilmPlan {
  frames: number;
  stepsPerFrame: number;
  framesPerSecond: number;
}

export interface Encoder {
  /** The size of the file so far. */
  readonly bytes: number;
  /** Takes what the canvas now shows as frame `index`. */
  add(index: number): Promise<void> | void;
  finish(): Promise<Blob> | Blob;
  /** Frees what the encoder holds, whether or not the film was finished. */
  dispose(): Promise<void> | void;
}

export type StartEncoder = (
  context: CanvasRenderingContext2D,
  framesPerSecond: number,
  viewport: Viewport,
) => Promise<Encoder> | Encoder;

export interface FilmCallbacks {
  cancelled: AbortSignal;
  progress: (frames: number, bytes: number) => void;
}

/** Has fewer frames than planned if it reached the largest size. */
export interface Film {
  file: Blob;
  frames: number;
}

function makeFrameContext({ width, height }: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", {
    willReadFrequently: true,
  });
  if (!context) throw new Error("There is not enough memory for a film of this size.");
  return context;
}

/** A film keeps its first size, so if the window is resized the picture is scaled to cover it. */
function drawCovering(picture: HTMLCanvasElement, context: CanvasRenderingContext2D): void {
  const { width, height } = context.canvas;
  const scale = Math.max(width / picture.width, height / picture.height);
  context.drawImage(
    picture,
    (width - scale * picture.width) / 2,
    (height - scale * picture.height) / 2,
    scale * picture.width,
    scale * picture.height,
  );
}

/** The first frame is the present state. Resolves to null if cancelled. */
export function recordFilm(
  session: Session,
  plan: FilmPlan,
  startEncoder: StartEncoder,
  { cancelled, progress }: FilmCallbacks,
): Promise<Film | null> {
  const { engine, stage } = session;
  return session.hold(async () => {
    await engine.ask("stopSeeking");
    await session.showFrame(true);
    const context = makeFrameContext(stage.capture(true));
    const encoder = await startEncoder(context, plan.framesPerSecond, stage.viewport);
    try {
      let frames = 0;
      while (frames < plan.frames && encoder.bytes < MAX_MEGABYTES * 1e6) {
        if (frames > 0) {
          // One step at a time, so that a slow scene is as quick to cancel as it can be.
          for (let step = 0; step < plan.stepsPerFrame && !cancelled.aborted; step++)
            await engine.ask("advance", 1);
          await session.showFrame(true);
        }
        if (cancelled.aborted) return null;
        drawCovering(stage.capture(true), context);
        await encoder.add(frames++);
        progress(frames, encoder.bytes);
      }
      const file = await encoder.finish();
      return cancelled.aborted ? null : { file, frames };
    } finally {
      await encoder.dispose();
    }
  });
}
