// Names the focus boid's arrows, and gives their sizes.

import { element } from "../ui/dom";
import type { Focus } from "volery/internal/render/picture";
import { cssColor } from "volery/internal/render/viewport";

const FORCES = ["Separation", "Alignment", "Cohesion", "Sum"];

export class Legend {
  private readonly title = element("b", {});
  private readonly neighbors = element("span", {});
  private readonly rows = FORCES.map((name) => ({
    name: element("span", { class: "force" }, name),
    size: element("span", {}),
  }));
  readonly node = element(
    "div",
    { class: "stage-legend", hidden: true },
    this.title,
    this.neighbors,
    ...this.rows.flatMap(({ name, size }) => [name, size]),
  );

  show(focus: Focus | null): void {
    this.node.hidden = focus === null;
    if (!focus) return;
    this.title.textContent = `Boid ${focus.id}`;
    this.neighbors.textContent = `sees ${focus.neighbors}`;
    focus.forces.forEach(({ size, color }, index) => {
      this.rows[index].name.style.setProperty("--force", cssColor(color));
      this.rows[index].size.textContent =
        size < 1e-6 ? "0" : size < 100 ? size.toPrecision(3) : size.toFixed(0);
    });
  }
}
