// The choice among the models, with their figures.

import { byId, counted, make, typed } from "./dom.js";

/** @import {Learning, Outcome} from "./api.js" */

const TOLERANCE_MS = 20;

/** @type {(result: Outcome, shares: number[]) => string} */
const within = (result, shares) => `${shares[result.tolerances_ms.indexOf(TOLERANCE_MS)].toFixed(1)} %`;

/** @type {(result: Outcome | null, isStart: boolean) => string} */
function figures(result, isStart) {
  if (!result) return isStart ? "where learning starts" : "its figures were not kept";
  return `${within(result, result.after)} within ${TOLERANCE_MS} ms, where ${result.from} has ${within(result, result.before)}; ` +
    `learnt from ${counted(result.trained_on, "file")}, tested on ${result.held_out.length}`;
}

let drawn = "";

/** @type {(status: Learning, running: boolean, choose: (name: string) => void) => void} */
export function drawModels({ models, model }, running, choose) {
  // The buttons stay while the models do, so that they keep the focus.
  if (drawn !== JSON.stringify(models)) {
    drawn = JSON.stringify(models);
    byId("model-list").replaceChildren(...models.map(({ name, result }, i) => {
      const button = Object.assign(make("input", ""), { type: "radio", name: "model", value: name });
      button.addEventListener("change", () => choose(name));
      return make("label", "", button, make("strong", "", name), make("span", "faint", figures(result, i === 0)));
    }));
  }
  for (const button of byId("model-list").querySelectorAll("input")) button.checked = button.value === model;
  typed("models", HTMLFieldSetElement).disabled = running;
}
