// The built-in bird and fish. They move by morph targets, so that they need no shader of their own, and work
// with any material, with shadows, and with whatever three.js does to its shaders next.
//
// Each is 1 long, with its nose along +x and its back along +y.

import { BufferGeometry, Float32BufferAttribute } from "three";

type Point = [number, number, number];

/** Rows of points, which quads join. */
type Sheet = Point[][];

/** Where a body's cross-section is, its centre's height, and half its height and width. */
type Section = [x: number, y: number, height: number, width: number];

/** The morph target that a perched boid shows. The others are the frames of a beat. */
export const REST = "rest";

const FRAMES = 8;
const TURN = 2 * Math.PI;

const BIRD_BODY: Section[] = [
  [0.5, 0.02, 0, 0],
  [0.41, 0.025, 0.022, 0.02],
  [0.34, 0.03, 0.066, 0.058],
  [0.24, 0.01, 0.078, 0.07],
  [0.1, -0.015, 0.105, 0.092],
  [-0.08, -0.005, 0.078, 0.072],
  [-0.26, 0.01, 0.02, 0.035],
];

/** From the shoulder to the tip: the distance from the last rib, and x of the leading and the trailing edge. */
const WING_RIBS = [
  [0, 0.22, -0.1],
  [0.17, 0.27, -0.09],
  [0.16, 0.29, -0.06],
  [0.19, 0.2, -0.09],
  [0.17, 0.05, -0.13],
  [0.14, -0.19, -0.19],
];
const WRIST = 2;

const FISH_BODY: Section[] = [
  [0.5, 0, 0, 0],
  [0.44, 0.002, 0.042, 0.026],
  [0.33, 0.004, 0.085, 0.048],
  [0.18, 0.004, 0.11, 0.058],
  [0.02, 0, 0.105, 0.052],
  [-0.13, 0, 0.074, 0.036],
  [-0.25, 0, 0.038, 0.018],
  [-0.32, 0, 0.022, 0.006],
];

/** Each has rows of x and y. */
const FISH_FINS = [
  [
    [-0.31, 0.022, -0.31, 0, -0.31, -0.022],
    [-0.4, 0.1, -0.36, 0, -0.4, -0.1],
    [-0.5, 0.16, -0.39, 0, -0.5, -0.16],
  ],
  [
    [0.17, 0.1, 0.17, 0.11],
    [0.04, 0.1, 0.05, 0.2],
    [-0.08, 0.07, -0.04, 0.11],
  ],
  [
    [-0.06, -0.08, -0.06, -0.09],
    [-0.13, -0.06, -0.17, -0.13],
    [-0.22, -0.03, -0.21, -0.05],
  ],
];

function tube(sections: Section[], sides: number): Sheet {
  return sections.map(([x, y, height, width]) =>
    Array.from({ length: sides + 1 }, (_, side): Point => {
      const angle = (TURN * side) / sides;
      return [x, y + height * Math.cos(angle), width * Math.sin(angle)];
    }),
  );
}

function mirrored(sheet: Sheet): Sheet {
  return sheet.map((row) => row.map(([x, y, z]): Point => [x, y, -z]).reverse());
}

function birdWith(wing: Sheet, tailWidth: number): Sheet[] {
  const tail: Sheet = [
    [
      [-0.18, 0.03, 0],
      [-0.18, 0.015, 0.05],
    ],
    [
      [-0.43, 0.02, 0],
      [-0.5, 0.01, tailWidth],
    ],
  ];
  return [tube(BIRD_BODY, 6), wing, mirrored(wing), tail, mirrored(tail)];
}

/** The hand trails the arm, and is swept back on the upstroke. With no effort, it glides. */
function flyingBird(phase: number, effort: number): Sheet[] {
  const beat = TURN * phase;
  let [y, z] = [0.04, 0.05];
  const wing = WING_RIBS.map(([length, leading, trailing], rib): Point[] => {
    const beyond = Math.max(rib - WRIST, 0);
    const angle = 0.2 - 0.1 * beyond + effort * (0.7 + 0.08 * beyond) * Math.sin(beat - 0.3 * beyond);
    const sweep = 0.035 * beyond * effort * Math.cos(beat);
    y += length * Math.sin(angle);
    z += length * Math.cos(angle);
    return [
      [leading - sweep, y, z],
      [trailing - sweep, y - 0.015, z],
    ];
  });
  return birdWith(wing, 0.14);
}

/** With its wings folded along its sides, and its head raised. */
function perchedBird(): Sheet[] {
  const wing = WING_RIBS.map((_, rib): Point[] => {
    const along = rib / (WING_RIBS.length - 1);
    const [x, depth] = [0.22 - 0.56 * along, 0.13 * Math.sin(Math.PI * (0.15 + 0.85 * along))];
    const top = 0.06 - 0.02 * along;
    return [
      [x, top, 0.075 - 0.05 * along],
      [x, top - depth, 0.115 - 0.085 * along ** 2],
    ];
  });
  const [cos, sin] = [Math.cos(0.45), Math.sin(0.45)];
  return birdWith(wing, 0.06).map((sheet) =>
    sheet.map((row) => row.map(([x, y, z]): Point => [x * cos - y * sin, x * sin + y * cos, z])),
  );
}

/** A wave runs down the body, and grows towards the tail. */
function swimmingFish(phase: number, effort: number): Sheet[] {
  const fins = FISH_FINS.map((rows) =>
    rows.map((row) =>
      Array.from({ length: row.length / 2 }, (_, at): Point => [row[2 * at], row[2 * at + 1], 0]),
    ),
  );
  const bend = ([x, y, z]: Point): Point => {
    const back = 0.5 - x;
    return [x, y, z + effort * (0.015 + 0.13 * back ** 2) * Math.sin(TURN * (phase - 0.8 * back))];
  };
  return [tube(FISH_BODY, 8), ...fins].map((sheet) => sheet.map((row) => row.map(bend)));
}

function geometryOf(pose: (phase: number, effort: number) => Sheet[], rest: Sheet[]): BufferGeometry {
  const attributeOf = (sheets: Sheet[], name = ""): Float32BufferAttribute =>
    Object.assign(new Float32BufferAttribute(sheets.flat(3), 3), { name });
  const indices: number[] = [];
  let start = 0;
  for (const sheet of rest) {
    const across = sheet[0].length;
    for (let corner = start; corner < start + (sheet.length - 1) * across; corner++)
      if ((corner - start) % across < across - 1)
        indices.push(corner, corner + across, corner + 1, corner + 1, corner + across, corner + across + 1);
    start += sheet.length * across;
  }
  const geometry = new BufferGeometry().setIndex(indices).setAttribute("position", attributeOf(pose(0, 0)));
  const frames = Array.from({ length: FRAMES }, (_, frame) => attributeOf(pose(frame / FRAMES, 1)));
  geometry.morphAttributes.position = [...frames, attributeOf(rest, REST)];
  geometry.computeVertexNormals();
  return geometry;
}

export const SHAPES = {
  bird: (): BufferGeometry => geometryOf(flyingBird, perchedBird()),
  fish: (): BufferGeometry => geometryOf(swimmingFish, swimmingFish(0, 0)),
};
