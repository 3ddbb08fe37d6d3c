// The pointer's tools: each turns a press, a drag and a release into commands of the core.

import type { Arguments } from "volery/internal/world";
import type { Session } from "../session";
import type { Ball, Hit, PlacementOptions, Point, ScreenPoint } from "volery/internal/render/picking";
import type { Icon } from "./icons";

/** One use of a tool at one place. */
export interface Stroke {
  session: Session;
  /** Where the pointer is, and the point of the world that the tool acts at. */
  position: ScreenPoint;
  point: Point;
  /** The tool's radius in the world, and that of its ring in CSS pixels. */
  radius: number;
  ringRadius: number;
  /** Whether the right button is down. */
  opposite: boolean;
  /** False for the press that starts a drag. */
  dragged: boolean;
}

export interface Tool extends PlacementOptions {
  name: Icon;
  /** The word under its icon, and its whole name. */
  caption: string;
  label: string;
  key: string;
  hint: string;
  /** What the right button does, if anything. */
  oppositeHint?: string;
  /** The radius that it acts within, as a fraction of `pointer.radius`. */
  reach: number;
  /** It acts once, each time the pointer has moved by its radius, or for as long as it is held. */
  acts: "once" | "spaced" | "held";
  /** It acts on what is drawn in its ring, so the ring stays under the pointer, even outside the world. */
  picks?: boolean;
  use(stroke: Stroke): Promise<unknown>;
}

/** A thing this many CSS pixels from the pointer can be picked: half a fingertip. */
export const PICK_RADIUS = 20;

/** Bounds the work of one stroke among heaped obstacles. */
const MAX_REMOVALS = 16;

/** Coordinates are rounded to about a pixel, which keeps links short. */
function rounded({ stage }: Session, length: number, extraDigits = 0): number {
  const digits = Math.ceil(Math.log10(stage.pixelsPerUnit) - 0.3) + extraDigits;
  return Number(length.toFixed(Math.min(Math.max(digits, 0), 12)));
}

function at(session: Session, point: Point, extraDigits = 0): Arguments {
  const [x, y, z] = point.map((coordinate) => rounded(session, coordinate, extraDigits));
  return session.stage.is3d ? { x, y, z } : { x, y };
}

/** A ball may be only a pixel wide, so it gets one more digit. */
function within(session: Session, { point, radius }: Ball): Arguments {
  return { ...at(session, point, 1), radius: rounded(session, radius, 1) };
}

const commandAt = ({ session, point }: Stroke, action: string, more: Arguments = {}): Promise<unknown> =>
  session.command(action, { ...at(session, point), ...more });

/** One boid at a time in an empty sky, and a handful in a crowd. */
async function addBoids(stroke: Stroke): Promise<unknown> {
  const [count] = await stroke.session.engine.ask("values", ["count"]);
  return commandAt(stroke, "add_boids", { count: Math.min(Math.ceil((count.number + 1) / 60), 200) });
}

/** Picking must see what earlier strokes did. A press on a moving flock keeps the picture that it was aimed at. */
async function updatePicture({ session, dragged }: Stroke): Promise<void> {
  if (dragged || !session.playing) await session.showFrame();
}

async function eraseBoids(stroke: Stroke): Promise<void> {
  const { session, position, ringRadius } = stroke;
  await updatePicture(stroke);
  const balls = session.stage.pick(position)?.erasers(ringRadius) ?? [];
  // The core's default radius is left out, which keeps links short.
  const argumentsOf = (ball: Ball): Arguments =>
    Math.abs(ball.radius / stroke.radius - 1) < 0.01 ? at(session, ball.point) : within(session, ball);
  await Promise.all(balls.map((ball) => session.command("erase_boids", argumentsOf(ball))));
}

function removeHit(session: Session, hit: Hit): Promise<boolean> {
  switch (hit.kind) {
    case "boid":
      return session.command("erase_boids", { id: hit.id });
    case "predator":
      return session.command("remove_predator", at(session, hit.point));
    default:
      return session.command(`remove_${hit.kind}s`, within(session, hit));
  }
}

/** A press removes the nearest thing of these kinds, and a drag all that it passes over. False if it found none. */
async function remove(stroke: Stroke, kinds: Hit["kind"][]): Promise<boolean> {
  const { session, position, ringRadius, dragged } = stroke;
  const radius = dragged ? ringRadius : Math.max(ringRadius, PICK_RADIUS);
  let removed = 0;
  for (; removed < (dragged ? MAX_REMOVALS : 1); removed++) {
    await updatePicture(stroke);
    const hits = kinds.flatMap((kind) => session.stage.pick(position)?.nearest(kind, radius) ?? []);
    const hit = hits.sort((a, b) => a.distance - b.distance).at(0);
    if (!hit || !(await removeHit(session, hit))) break;
  }
  return removed > 0;
}

/** Boids come last, or they would always be in the way. */
async function removeAnything(stroke: Stroke): Promise<void> {
  if (!(await remove(stroke, ["predator", "influence", "obstacle"])) && !stroke.dragged)
    await remove(stroke, ["boid"]);
}

async function placeInfluence(stroke: Stroke, kind: string): Promise<void> {
  const { session } = stroke;
  const [weight, marks] = await session.engine.ask("values", ["pointer.weight", "look.marks"]);
  if (marks.number === 0 && (await session.set("look.marks", "true")))
    session.say(`Marks are now on, so that you can see the ${kind}. Their switch is under Look.`);
  await commandAt(stroke, "add_influence", { kind, weight: weight.number });
}

function chooseFocus({ session, position, opposite }: Stroke): Promise<unknown> {
  const id = opposite ? null : session.stage.boidAt(position.clientX, position.clientY);
  return session.set("look.focus", id === null ? null : String(id));
}

const influenceTool = (name: Icon, label: string, key: string, hint: string): Tool => ({
  name,
  caption: name[0].toUpperCase() + name.slice(1),
  label,
  key,
  hint,
  oppositeHint: "removes it",
  reach: 1,
  acts: "once",
  use: (stroke) => (stroke.opposite ? remove(stroke, ["influence"]) : placeInfluence(stroke, name)),
});

export const SCARE: Tool = {
  name: "scare",
  caption: "Scare",
  label: "Scare",
  key: "1",
  hint: "Hold to scare the flock.",
  oppositeHint: "attracts",
  reach: 1,
  acts: "held",
  inFlock: true,
  use: (stroke) => commandAt(stroke, stroke.opposite ? "attract" : "scare"),
};

export const MOVE: Tool = {
  name: "move",
  caption: "Move",
  label: "Move the view",
  key: "m",
  hint: "Drag to move the view, or to go round it in 3D. Scroll or pinch to zoom.",
  reach: 0,
  acts: "once",
  use: () => Promise.resolve(),
};

export const tools: Tool[] = [
  SCARE,
  {
    ...SCARE,
    name: "attract",
    caption: "Attract",
    label: "Attract",
    key: "2",
    hint: "Hold to draw the flock in.",
    oppositeHint: "scares",
    use: (stroke) => commandAt(stroke, stroke.opposite ? "scare" : "attract"),
  },
  {
    name: "add",
    caption: "Add",
    label: "Add boids",
    key: "3",
    hint: "Tap or drag to add boids.",
    oppositeHint: "erases",
    reach: 1 / 3,
    acts: "spaced",
    fitsInside: true,
    use: (stroke) => (stroke.opposite ? eraseBoids(stroke) : addBoids(stroke)),
  },
  {
    name: "erase",
    caption: "Erase",
    label: "Erase boids",
    key: "4",
    hint: "Drag to erase boids.",
    oppositeHint: "adds",
    reach: 1 / 3,
    acts: "spaced",
    fitsInside: true,
    picks: true,
    use: (stroke) => (stroke.opposite ? addBoids(stroke) : eraseBoids(stroke)),
  },
  {
    name: "predator",
    caption: "Predator",
    label: "Add a predator",
    key: "5",
    hint: "Tap to add a predator.",
    oppositeHint: "removes one",
    reach: 1,
    acts: "once",
    use: (stroke) => (stroke.opposite ? remove(stroke, ["predator"]) : commandAt(stroke, "add_predator")),
  },
  {
    name: "obstacle",
    caption: "Obstacle",
    label: "Draw obstacles",
    key: "6",
    hint: "Drag to draw obstacles.",
    oppositeHint: "removes them",
    reach: 1 / 8,
    acts: "spaced",
    fitsInside: true,
    use: (stroke) => (stroke.opposite ? remove(stroke, ["obstacle"]) : commandAt(stroke, "add_obstacle")),
  },
  influenceTool("attractor", "Place an attractor", "7", "Tap to place an attractor."),
  influenceTool("repulsor", "Place a repulsor", "8", "Tap to place a repulsor."),
  influenceTool(
    "tether",
    "Place a tether",
    "9",
    "Tap to place a tether, which pulls back all who stray beyond it.",
  ),
  {
    name: "remove",
    caption: "Remove",
    label: "Remove one thing",
    key: "x",
    hint: "Tap an obstacle, a predator, a mark or a boid to remove it.",
    reach: 0,
    acts: "spaced",
    picks: true,
    use: removeAnything,
  },
  {
    name: "focus",
    caption: "Focus",
    label: "Choose the focus boid",
    key: "0",
    hint: "Tap a boid to see what it sees.",
    oppositeHint: "lets it go",
    reach: 0,
    acts: "once",
    use: chooseFocus,
  },
  MOVE,
];
