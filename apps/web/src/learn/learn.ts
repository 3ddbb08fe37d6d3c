// The "how it works" tab: a short lesson on flocking.

import "./learn.css";

import type { Core } from "volery/internal/core";
import type { Session } from "../session";
import type { Caption } from "../ui/caption";
import { button, element } from "../ui/dom";
import { equation } from "./equations";
import { makeExperiments } from "./experiments";
import { NeighborsDiagram } from "./neighbors-diagram";
import { OrderDiagram } from "./order-diagram";
import { makeReferences } from "./references";
import { RuleDiagram } from "./rule-diagram";
import type { Rule } from "./tiny-world";
import { VicsekDiagram } from "./vicsek-diagram";

/** Words between stars are stressed. */
function paragraph(text: string, kind?: string): HTMLElement {
  return element(
    "p",
    { class: kind },
    ...text.split("*").map((part, index) => (index % 2 === 1 ? element("b", {}, part) : part)),
  );
}

function formula(name: Parameters<typeof equation>[0], inWords: string): HTMLElement {
  return element("div", { class: "formula" }, equation(name), paragraph(inWords));
}

function section(title: string, ...parts: Node[]): HTMLElement {
  return element("section", {}, element("h2", { tabindex: -1 }, title), ...parts);
}

function rules(core: Core): HTMLElement {
  const rule = (name: Rule, title: string, idea: string, inWords: string): Node[] => [
    element("h3", { class: name }, title),
    paragraph(idea),
    new RuleDiagram(core, name).figure,
    formula(name, inWords),
  ];
  return section(
    "Three rules",
    paragraph(
      "Each picture shows one rule alone, in slow motion. The shaded zone is where the middle boid looks, with a blind spot behind it. The arrow is how it wants to steer.",
    ),
    ...rule(
      "separation",
      "1. Separation: don’t bump",
      "Move away from anyone too close. This zone is the smallest, so the picture is a close-up. *Drag a neighbour* nearer, and watch the arrow grow.",
      "Add up a push away from each neighbour j. The arrow d leads to that neighbour, and r is its length. The push fades to nothing at the zone’s radius, R.",
    ),
    ...rule(
      "alignment",
      "2. Alignment: go their way",
      "Fly as your neighbours fly. *Drag the dot* ahead of a neighbour to turn it. Can you make the arrow vanish?",
      "A velocity, v, is a speed with a direction. Take the neighbours’ mean (their average), subtract your own, and divide by the top speed.",
    ),
    ...rule(
      "cohesion",
      "3. Cohesion: stay together",
      "Head for the middle of your neighbours. *Drag one* to the other side, or hide it in the blind spot.",
      "The mean of the arrows d ends at the neighbours’ middle. The farther off that is, the harder the pull.",
    ),
    element("h3", {}, "All three at once"),
    paragraph(
      "At every step, every boid adds up its three arrows, changes its flight a little that way, and moves. A small random wobble and a speed limit do the rest.",
    ),
    formula(
      "together",
      "The weights w say how much each rule counts: change them under Tune. T urges a slow boid on, W is the push of walls and other things, k is the strength of steering, and Δt is the time of a step.",
    ),
  );
}

function order(core: Core): HTMLElement {
  return section(
    "How orderly is a flock?",
    paragraph(
      "Take one pace in the direction of each boid in turn. If they agree, you walk a straight line. If not, you end up near where you began. How far you got, out of how far you walked, is the *order parameter*.",
    ),
    new OrderDiagram(core).figure,
    paragraph("*Turn up the noise*, which makes each boid wobble. Where does the order break down?"),
    formula(
      "order",
      "Each heading h is an arrow of length 1. Order, also called polarization, is 1 when all N boids agree. By luck alone it is about 1/√N, which is 0.2 for these 25. The same number is measured in schools of real fish (Tunstrøm, 2013).",
    ),
  );
}

function neighbors(core: Core): HTMLElement {
  return section(
    "Who is a neighbour?",
    paragraph(
      "A boid can react to everyone within some distance: the *metric* rule. Or it can react to its *nearest* few, however far off they are. Spread the flock out, as a falcon would. Which boid loses touch?",
    ),
    new NeighborsDiagram(core).figure,
  );
}

function vicsek(core: Core): HTMLElement {
  return section(
    "Vicsek’s simpler flock",
    paragraph(
      "In 1995, Tamás Vicsek and his colleagues kept *only alignment*. Their particles have one speed, see all round, and don’t steer gradually: at each step they take their neighbours’ average direction at once, with a random error.",
    ),
    formula(
      "vicsek",
      "The new direction θ is that of all the headings nearby added up, its own too, plus a random angle.",
    ),
    new VicsekDiagram(core).figure,
    paragraph(
      "*Turn up the noise.* With little of it, they all go one way. Past a certain amount, the order is lost, rather as ice melts at a certain temperature. Physicists call that a *phase transition*.",
    ),
  );
}

function realBirds(): HTMLElement {
  const facts = [
    "*They count.* A starling reacts to six or seven neighbours, whether the flock is packed or loose (Ballerini, 2008).",
    "*They pass turns on.* A turn crosses a starling flock as a wave that hardly fades (Attanasi, 2014). Boids only average, so their news spreads slowly and weakens.",
    "*They move as one.* Starlings’ small swerves match over long distances, and the larger the flock, the longer (Cavagna, 2010).",
    "*They fly in air.* Birds have weight, and bank to turn. Ibises in a V even time their wingbeats to ride the rising air behind the bird ahead (Portugal, 2014).",
  ];
  return section(
    "What real birds do",
    paragraph(
      "Boids look right, but that doesn’t prove that birds follow these rules. Scientists who tracked real flocks found differences.",
    ),
    ...facts.map((fact) => paragraph(fact, "fact")),
  );
}

function makeLesson(session: Session, caption: Caption): HTMLElement {
  const { core } = session.stage;
  const sections = {
    Rules: rules(core),
    Order: order(core),
    Neighbours: neighbors(core),
    Vicsek: vicsek(core),
    "Real birds": realBirds(),
    Experiments: section(
      "Experiments",
      paragraph("*Guess first*, and say why. Then press the question, and watch the sky."),
      ...makeExperiments(session, caption),
    ),
    References: section("References", makeReferences()),
  };
  // Buttons, because the address's fragment is taken: it holds a shared scene.
  const jumps = Object.entries(sections).map(([name, part]) =>
    button(name, () => {
      part.scrollIntoView();
      part.querySelector("h2")?.focus({ preventScroll: true });
    }),
  );
  return element(
    "article",
    { class: "learn" },
    paragraph(
      "*Nobody leads this flock.* Each bird, called a boid, sees only the few around it and follows three small rules, which Craig Reynolds published in 1987. The flock is what happens when they all do.",
      "opening",
    ),
    element("nav", { "aria-label": "Parts of the lesson" }, ...jumps),
    ...Object.values(sections),
  );
}

export function mountLearn(panel: HTMLElement, session: Session, caption: Caption): void {
  panel.append(makeLesson(session, caption));
}
