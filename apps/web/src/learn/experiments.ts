// Questions to predict, each a button that opens the built-in scene which answers it.

import scenes from "volery:gallery";
import type { Session } from "../session";
import type { Caption } from "../ui/caption";
import { button, element } from "../ui/dom";

/** By topic, and then by the scene's name. No question may give its answer away. */
const QUESTIONS: Record<string, Record<string, string>> = {
  "Take a rule away": {
    "no-separation": "Switch off separation. How close will the boids get?",
    "no-alignment": "Switch off alignment. Will the groups still travel?",
    "no-cohesion": "Switch off cohesion. Can the boids still agree on a direction?",
    "negative-cohesion": "Turn cohesion backwards. Where will everybody go?",
    polarized:
      "Boids start in all directions. How soon do they agree? And will that last, when alignment stops after 30 seconds?",
  },
  "Build a flock, rule by rule": {
    gas: "Begin with separation alone. What pattern will the boids make?",
    "marching-gas": "Now add alignment. Will they bunch up?",
    "condensing-flocks": "Now add cohesion too. What becomes of the space between them?",
    scare: "Scare the middle of a calm crowd, after five seconds. Will boids that never saw the danger move?",
  },
  "Change what they see": {
    "short-sight": "Boids see only a little way. Will there be many groups, or few?",
    "long-sight": "The same rules, but they see far. How many groups now?",
    "long-vision": "In a box with walls, boids see far and never wobble. Will the flock keep splitting?",
    "nearest-seven": "Each boid follows only its seven nearest. Will the flock ever settle down?",
  },
  "Go round in circles": {
    "milling-ring": "Short-sighted boids circle a goal. Is their order near 0, or near 1?",
    "jammed-ring": "After ten seconds, those boids see farther and align harder. Will the ring last?",
    moths: "Boids that turn slowly are drawn to a lamp. Can they stop at it?",
    orbit: "Give boids round a lamp good separation and a little alignment. What do they settle into?",
  },
  "Four kinds of crowd": {
    "unit-flock": "All fly at one speed, and alignment is strong. Will the group get anywhere?",
    "unit-swarm": "Keep cohesion, but drop alignment. What shape will the group take?",
    "unit-mill": "They turn slowly, and align only a little. What will be in the middle of the group?",
    "unit-dispersed": "Only separation is left. Will they ever agree on a direction?",
  },
  "Leaders, misfits and formations": {
    "follow-the-leader": "Only a leader knows the path. Can you tell its shape by watching the flock?",
    "informed-few":
      "One boid in ten knows the way, and nobody knows which. Is that enough? (After Couzin, 2005.)",
    misfits: "One boid in five aligns less than the rest. Where in the flock will those end up?",
    tether: "There are no walls, only a pull on boids that stray far. Where will the flock fly?",
    "v-formation": "Each bird keeps behind and beside another. What shape will they make?",
    "box-formation":
      "Each boid looks for a place in rows and columns. Can a crowd line up with nobody in charge?",
    starlings: "A falcon dives through a cloud of starlings. What will the cloud do?",
    dusk: "No bird sees more than nine others. How far will the fright of a falcon spread?",
  },
  "Models from the papers": {
    "vicsek-order": "Particles only copy their neighbours, and make mistakes. Can they all agree?",
    "vicsek-bands": "Make them fast, and add almost too much noise. Will they stay evenly spread?",
    "couzin-swarm": "Fish keep apart and keep together, but never line up. Will the school travel?",
    "couzin-torus": "Now they line up with their very nearest. What shape will the school take?",
    "couzin-dynamic-parallel": "They line up with those a little farther off too. What changes?",
    "couzin-highly-parallel": "They line up with nearly everyone. Will anyone change places?",
    "spin-turn": "One bird in 512 turns, and each watches only six others. Will the flock follow?",
    drones: "Each drone hears of the others a second late. Can they fly together?",
  },
};

function makeExperiment(session: Session, caption: Caption, name: string, question: string): HTMLElement {
  const description = scenes.find((scene) => scene.name === name)?.json.description ?? "";
  const answer: HTMLDetailsElement = element(
    "details",
    { class: "answer", hidden: true, ontoggle: () => answer.open && caption.reveal(name) },
    element("summary", {}, "Were you right?"),
    description,
  );
  const open = async (): Promise<void> => {
    answer.open = false;
    caption.ask(name, question);
    if (!(await session.openBuiltIn(name))) return;
    answer.hidden = false;
    session.play(true);
  };
  const opener = button(question, open, { "data-experiment": name });
  session.on("scene", () => opener.setAttribute("aria-current", String(session.sceneName === name)));
  return element("li", {}, opener, answer);
}

export function makeExperiments(session: Session, caption: Caption): HTMLElement[] {
  return Object.entries(QUESTIONS).map(([topic, questions], index) =>
    element(
      "details",
      { class: "topic", open: index === 0 },
      element("summary", {}, topic),
      element(
        "ul",
        {},
        ...Object.entries(questions).map(([name, question]) =>
          makeExperiment(session, caption, name, question),
        ),
      ),
    ),
  );
}
