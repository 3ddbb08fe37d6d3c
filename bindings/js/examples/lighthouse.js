// Gulls fly round a lighthouse, and some sit on its rocks.
import * as THREE from "three";
import { createFlock } from "volery/three";

const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
renderer.setPixelRatio(devicePixelRatio);
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(40, innerWidth / innerHeight);
const sun = new THREE.DirectionalLight("#ffd9a8", 3);
sun.position.set(-5, 2, 3);
const scene = new THREE.Scene().add(sun, new THREE.HemisphereLight("#dbe8ff", "#f0d9c8", 2.2));
scene.fog = new THREE.Fog("#f6cfa4", 10, 90);

function part(geometry, color, x, y, z) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, flatShading: true }));
  mesh.position.set(x, y, z);
  return mesh;
}
const tower = new THREE.Group().add(
  ...[0, 1, 2, 3, 4].map((band) => {
    const drum = new THREE.CylinderGeometry(0.5 - 0.04 * band, 0.54 - 0.04 * band, 0.6, 20);
    return part(drum, band % 2 ? "#c23b2e" : "#fff6ea", 0, 0.9 + 0.6 * band, 0);
  }),
  part(new THREE.CylinderGeometry(0.52, 0.4, 0.1, 20), "#39414f", 0, 3.65, 0),
  part(new THREE.CylinderGeometry(0.24, 0.24, 0.4, 10), "#ffe9a0", 0, 3.9, 0),
  part(new THREE.ConeGeometry(0.34, 0.35, 10), "#c23b2e", 0, 4.27, 0),
);
const rocks = new THREE.Group().add(
  part(new THREE.DodecahedronGeometry(1.5), "#5c5660", 0, -0.6, 0),
  part(new THREE.DodecahedronGeometry(0.9), "#6a626a", 1.7, -0.35, 0.6),
  part(new THREE.DodecahedronGeometry(0.7), "#524e59", -1.6, -0.3, 0.9),
);
scene.add(tower, rocks, part(new THREE.CircleGeometry(100).rotateX(-Math.PI / 2), "#27587c", 0, 0, 0));

const flock = await createFlock(
  "flocking",
  {
    count: 500,
    dimensions: 3,
    world: { width: 1100, height: 500, depth: 1100 },
    separation: { radius: 34 },
    vision: { radius: 80 },
    steering: { max_pitch: 30 },
    influences: [{ kind: "tether", radius: 220, weight: 0.6 }],
  },
  { size: 12, length: 0.17 },
);
flock.position.y = 2.8; // the middle of its box
scene.add(flock);
flock.addObstacle(tower);
flock.addPerch(rocks, { share: 0.1 });

let before;
renderer.setAnimationLoop((now) => {
  flock.update((now - (before ?? now)) / 1000);
  before = now;
  camera.position.set(11 * Math.sin(now / 20000), 1.8, 11 * Math.cos(now / 20000));
  camera.lookAt(0, 2.6, 0);
  renderer.render(scene, camera);
});
