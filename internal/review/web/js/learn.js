// The dialog for learning from corrections. The work goes on if it is closed.

import { getLearning } from "./api.js";
import { byId, counted, make, messageOf, typed } from "./dom.js";
import { allFiles, reloadFiles } from "./files.js";
import { refresh } from "./session.js";

/** @import {Learning, Outcome} from "./api.js" */

const POLL_MS = 500;
const dialog = typed("learn", HTMLDialogElement);
const opener = byId("learn-open");
const idleLabel = [...opener.childNodes];
let wasRunning = false;
let timer = 0;

/** @param {Outcome} result */
function drawTable(result) {
  /** @type {(name: string, cells: string[], tag: "td" | "th") => HTMLElement} */
  const row = (name, cells, tag) => make("tr", "", make("th", "", name), ...cells.map((cell) => make(tag, "", cell)));
  /** @param {number[]} shares */
  const shown = (shares) => shares.map((share) => `${share.toFixed(1)} %`);
  byId("learn-table").replaceChildren(
    row("Boundaries within", result.tolerances_ms.map((ms) => `${ms} ms`), "th"),
    row("Before", shown(result.before), "td"),
    row("After", shown(result.after), "td"),
  );
  byId("learn-method").textContent =
    `Learnt from ${counted(result.trained_on, "file")}, and tested on ${counted(result.boundaries, "boundary", "boundaries")} in ` +
    `${counted(result.held_out.length, "other")}, by ${result.unseen_speakers ? "other speakers" : "speakers that it may have heard"}. ` +
    `Boundaries that you left alone are the old model's own, which favours “before”. The model is saved as ${result.model}.`;
}

/** @param {Outcome} result */
const isBetter = (result) => result.after.reduce((sum, share, i) => sum + share - result.before[i], 0) > 0;

/** @type {(status: Learning, result: Outcome) => string} */
function verdict(status, result) {
  if (status.state === "realigned") return `${counted(status.done, "file")} realigned and saved, with their pins. Checked files were not touched.`;
  const few = result.boundaries < 300 ? " So few boundaries give only a rough idea." : "";
  return (isBetter(result) ? "The new model is nearer to your boundaries." : "The new model did no better. Check more files before you use it.") + few;
}

/** @param {Learning} status */
function draw(status) {
  const files = allFiles();
  const checked = files.filter((file) => file.checked);
  const foreign = files.filter((file) => file.foreign && !file.checked).length;
  const unsaved = checked.filter((file) => file.unsaved).length;
  const running = status.state === "training" || status.state === "realigning";
  byId("learn-intro").textContent = checked.length < 2
    ? "Mark at least two files as checked: one to learn from, and one to test on. About twenty make a start."
    : `The model adapts to the ${counted(checked.length, "checked file")}, less about a fifth that is held out to test it.` +
      (unsaved ? ` Unsaved edits in ${counted(unsaved, "of them", "of them")} do not count.` : "");

  byId("learn-running").hidden = !running;
  byId("learn-stage").textContent = `${status.stage.replace(/^./, (letter) => letter.toUpperCase()) || "Starting"}…`;
  Object.assign(typed("learn-progress", HTMLProgressElement), { max: status.total || 1, value: status.done });
  opener.replaceChildren(...(running ? [status.state === "training" ? "Learning…" : "Realigning…"] : idleLabel));

  byId("learn-result").hidden = !status.result;
  if (status.result) {
    drawTable(status.result);
    byId("learn-realign").classList.toggle("primary", isBetter(status.result));
    byId("learn-verdict").textContent = verdict(status, status.result);
  }
  byId("learn-foreign-label").hidden = foreign === 0 || running;
  byId("learn-foreign-text").textContent = `Also realign ${counted(foreign, "TextGrid")} made elsewhere, perhaps by hand`;
  byId("learn-notes").replaceChildren(...(status.notes ?? []).map((note) => make("li", "", note)));
  byId("learn-error").textContent = status.error ?? "";

  byId("learn-stop").hidden = !running;
  byId("learn-realign").hidden = running || !status.result || (status.state === "realigned" && foreign === 0);
  const train = typed("learn-train", HTMLButtonElement);
  Object.assign(train, { hidden: running, disabled: checked.length < 2, textContent: status.result ? "Learn again" : "Start learning" });
  train.classList.toggle("primary", !status.result);
  dialog.dataset.state = status.state;
  return running;
}

/** @param {{action: string, foreign?: boolean}} [request] */
async function update(request) {
  try {
    const status = await getLearning(request);
    if (status.state === "realigned" && (wasRunning || request)) await Promise.all([reloadFiles(), refresh()]);
    const running = draw(status);
    if (wasRunning && !running && !dialog.open) opener.replaceChildren("See what was learnt");
    wasRunning = running;
    clearTimeout(timer);
    if (running) timer = setTimeout(update, POLL_MS);
  } catch (error) {
    byId("learn-error").textContent = messageOf(error);
  }
}

opener.addEventListener("click", async () => {
  await update();
  dialog.showModal();
});
byId("learn-train").addEventListener("click", () => update({ action: "train" }));
byId("learn-stop").addEventListener("click", () => update({ action: "stop" }));
byId("learn-realign").addEventListener("click", () => update({ action: "realign", foreign: typed("learn-foreign", HTMLInputElement).checked }));
update();
