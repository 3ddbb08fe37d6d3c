// A world that records its commands, so that its flight can be shared.

import { World } from "volery/internal/world";
import type { Core, Settings } from "volery/internal/core";
import { listScene } from "volery/internal/scene/native";

export class RecordedWorld extends World {
  /** From a scene, or from a checkpoint. */
  constructor(core: Core, source: Settings | Uint8Array) {
    super(core, source);
    core.call.volery_record(this.pointer, 1);
  }

  /** The scene that the world began with, in the present format, with the recorded commands in its timeline. */
  initialSettings(): Settings {
    return listScene(this.core, this.core.call.volery_initial_scene(this.pointer));
  }

  /** The same, or null once the timeline is full and no longer reproduces the flight. */
  replay(): Settings | null {
    return this.core.call.volery_replay(this.pointer) === 0 ? null : this.initialSettings();
  }
}
