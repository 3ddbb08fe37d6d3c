// The switch beside a rule's weight: off is a weight of 0, and on brings back the weight that it had.

import type { Parameter } from "volery/internal/tables";
import type { Session } from "../session";
import type { Control } from "./control";
import { button, setText } from "./dom";

export function makeRuleSwitch(session: Session, { key, label }: Parameter): Control {
  const flip = (): unknown => session.switchRule(key);
  const node = button("on", flip, { class: "rule", role: "switch", "aria-label": `${label} rule` });
  return {
    key,
    node,
    show({ number }): void {
      node.setAttribute("aria-checked", String(number !== 0));
      setText(node, number === 0 ? "off" : "on");
    },
  };
}
