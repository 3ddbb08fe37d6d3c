// A world as an object of a three.js scene.

import { Group, Matrix4, type Object3D, Vector3 } from "three";
import { checkMembers, checkNumber, describe } from "../arguments";
import { createWorld, type Scene, type Source, VoleryError, World } from "../index";
import { type Anchorage, Attachment } from "./attachment";
import { Bodies, BODY_OPTIONS, type BodyOptions } from "./bodies";

export interface FlockOptions extends BodyOptions {
  /** The longest side of the world's box, in the flock's own units. The default is 10. */
  size?: number;
  /** By default they are the boids' shape at twice the length, in the scene's `look.predator_color`. */
  predators?: BodyOptions;
}

const DEFAULT_SIZE = 10;

/** A boid's default length, as a share of its vision.radius. */
const LENGTH_SHARE = 0.3;

/** Perched boids sit this share of their length apart. */
const PERCH_SPACING = 0.7;

/** The middle of the world's box is at this object's origin. Move, turn and scale it as any other. */
export class Flock extends Group {
  readonly world: World;
  /** Its units are the scene's, and its origin is the middle of the box. */
  private readonly space = new Group();
  private readonly middle: Vector3;
  private readonly bodies: Bodies[] = [];
  private readonly anchorage: Anchorage;
  /** In the scene's units. */
  private readonly boidLength: number;

  /** The flock takes the world over: `dispose` frees both. */
  constructor(world: World, options: FlockOptions = {}) {
    super();
    if (!(world instanceof World))
      throw new VoleryError(`a Flock takes a world from \`await createWorld()\`, not ${describe(world)}`);
    checkMembers("a flock's options", options, [...BODY_OPTIONS, "size", "predators"]);
    const { size = DEFAULT_SIZE, predators = {}, ...boids } = options;
    checkMembers("the predators' options", predators, BODY_OPTIONS);
    const number = (key: string): number => Number(world.get(key));
    const box = new Vector3(number("world.width"), number("world.height"), 0);
    if (world.dimensions === 3) box.z = number("world.depth");
    const unit = checkNumber("size", size, Number.MIN_VALUE) / Math.max(...box);
    this.world = world;
    this.middle = box.divideScalar(2);
    this.space.scale.setScalar(unit);
    this.anchorage = { world, attachments: [], toScene: () => this.toScene() };

    const lengthOf = ({ length }: BodyOptions, usual: number): number =>
      length === undefined ? usual : checkNumber("length", length, 0) / unit;
    this.boidLength = lengthOf(boids, LENGTH_SHARE * number("vision.radius"));
    const shape = boids.shape ?? (world.get("look.shape") === "fish" ? "fish" : "bird");
    const hunters = {
      shape,
      color: predators.material ? undefined : String(world.get("look.predator_color")),
    };
    const origin = this.middle.toArray();
    this.bodies.push(
      new Bodies(world, { ...boids, shape }, this.boidLength, origin),
      new Bodies(
        world.predators,
        { ...hunters, ...predators },
        lengthOf(predators, 2 * this.boidLength),
        origin,
      ),
    );
    this.add(this.space.add(...this.bodies));
    this.update(0);
  }

  /** Call it in every frame, with the seconds since the last. With 0, it shows what you did to the world. */
  update(seconds: number): void {
    if (!this.world.disposed) for (const attachment of this.anchorage.attachments) attachment.follow();
    this.world.advance(seconds);
    for (const bodies of this.bodies) bodies.update(this.castShadow, this.receiveShadow);
  }

  /** Boids fly round the object's meshes, wherever it moves. With `hollow`, they stay inside them. */
  addObstacle(object: Object3D, options: { hollow?: boolean } = {}): Attachment {
    checkMembers("an obstacle's options", options, ["hollow"]);
    return this.attachAs(object, "obstacles.list", { shape: "mesh", perch: false, ...options });
  }

  /** An obstacle that boids also sit on. `share` of them want to: by default a half, unless the scene says. */
  addPerch(object: Object3D, options: { share?: number } = {}): Attachment {
    checkMembers("a perch's options", options, ["share"]);
    const { world } = this;
    const share = checkNumber("share", options.share ?? (world.get("perch.share") || 0.5), 0, 1);
    const attachment = this.attachAs(object, "obstacles.list", { shape: "mesh", perch: true });
    const spacing = Math.max(Number(world.get("perch.spacing")), PERCH_SPACING * this.boidLength);
    world.set({ "perch.share": share, "perch.spacing": spacing });
    return attachment;
  }

  /** Each boid takes a place on the object's surface. As `weight` goes from 0 to 1, that replaces flocking. */
  addShape(object: Object3D, options: { weight?: number } = {}): Attachment {
    checkMembers("a shape's options", options, ["weight"]);
    return this.attachAs(object, "influences", { kind: "shape", ...options });
  }

  /** Converts a point from three.js's world coordinates to the scene's, as commands take them. Changes it. */
  worldToScene(point: Vector3): Vector3 {
    return point.applyMatrix4(this.toScene());
  }

  /** The other way, as for a boid's position. */
  sceneToWorld(point: Vector3): Vector3 {
    return point.applyMatrix4(this.toScene().invert());
  }

  /** Takes it out of your scene, and frees the world and all that it made. */
  override dispose(): void {
    super.dispose?.(); // older versions of three.js have none
    this.removeFromParent();
    for (const bodies of this.bodies) bodies.free();
    this.world.dispose();
  }

  private attachAs(object: Object3D, list: "obstacles.list" | "influences", fields: object): Attachment {
    if (this.world.dimensions === 3) return new Attachment(this.anchorage, object, list, fields);
    throw new VoleryError("a mesh needs a world in three dimensions: make it with { dimensions: 3 }");
  }

  private toScene(): Matrix4 {
    this.space.updateWorldMatrix(true, false);
    return new Matrix4().makeTranslation(this.middle).multiply(this.space.matrixWorld.clone().invert());
  }
}

/** `new Flock(await createWorld(source, changes), options)`. */
export async function createFlock(source?: Source, changes?: Scene, options?: FlockOptions): Promise<Flock> {
  const world = await createWorld(source, changes);
  try {
    return new Flock(world, options);
  } catch (error) {
    world.dispose();
    throw error;
  }
}
