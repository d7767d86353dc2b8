// The dialog for learning from corrections. The work goes on if it is closed.

import { getLearning } from "./api.js";
import { byId, counted, make, messageOf, say, typed } from "./dom.js";
import { allFiles, reloadFiles } from "./files.js";
import { drawModels } from "./models.js";

/** @import {Learning, Order, Outcome} from "./api.js" */

const POLL_MS = 500;
/** Why realigning leaves a file as it is. @type {Record<string, string>} */
const SKIPPED = {
  checked: "marked as checked",
  foreign: "made elsewhere, perhaps by hand (tick the box to realign those)",
  unsaved: "with edits that are not saved",
  failed: "failed, as listed",
};
const dialog = typed("learn", HTMLDialogElement);
const opener = byId("learn-open");
const idleLabel = [...opener.childNodes];
const [train, realign, stop] = ["learn-train", "learn-realign", "learn-stop"].map((id) => typed(id, HTMLButtonElement));
let wasRunning = false;
let timer = 0;
/** Counts the requests, so that a late answer does not undo a newer one. */
let asked = 0;
/** Why the user's last order was refused. */
let refusal = "";

/** @param {Learning} status */
const isRunning = ({ state }) => state === "training" || state === "realigning";

/** @param {Outcome} result */
const isBetter = (result) => result.after.reduce((sum, share, i) => sum + share - result.before[i], 0) > 0;

/** @param {Outcome} result */
function drawResult(result) {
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
    `${result.model} learnt from ${counted(result.trained_on, "file")}, and was tested on ${counted(result.boundaries, "boundary", "boundaries")} in ` +
    `${counted(result.held_out.length, "other")}, by ${result.unseen_speakers ? "other speakers" : "speakers that it may have heard"}. ` +
    `“Before” is ${result.from}, which is favoured by the boundaries of its own that you left alone.`;
}

/** What is happening, or how the last job ended. @param {Learning} status */
function verdict({ state, stopped, stage, written, total, result, skipped = {} }) {
  if (state === "training" || state === "realigning") return `${stage.replace(/^./, (letter) => letter.toUpperCase()) || "Starting"}…`;
  if (stopped === "realigning") return `Stopped: ${written} of ${total} files were realigned and saved. The others are as they were.`;
  if (stopped) return `Stopped: nothing new was learnt.${result ? " The figures are the last round's." : ""}`;
  if (state === "realigned") {
    const reasons = Object.entries(skipped).filter(([, count]) => count > 0).map(([reason, count]) => ` ${counted(count, "file")} skipped: ${SKIPPED[reason]}.`);
    return (written ? `${counted(written, "file")} realigned and saved, with all pins.` : "No file was realigned.") + reasons.join("");
  }
  if (state === "failed") return written ? `${written} of ${total} files were realigned and saved before it failed.` : "";
  if (!result) return "";
  const few = result.boundaries < 300 ? " So few boundaries give only a rough idea." : "";
  return (isBetter(result) ? "The new model is nearer to your boundaries." : "The new model did no better. Check more files before you use it.") + few;
}

/** @param {Learning} status */
function drawButtons(status) {
  const running = isRunning(status);
  const { result, realign_with: model } = status;
  const focusWasOn = document.activeElement;
  stop.hidden = !running;
  realign.hidden = running || !model;
  realign.textContent = `Realign the unchecked files with ${model}`;
  realign.classList.toggle("primary", result?.model === model && isBetter(result) && status.state !== "realigned");
  train.hidden = running;
  train.disabled = allFiles().filter((file) => file.checked).length < 2;
  train.textContent = result ? "Learn again" : "Start learning";
  train.classList.toggle("primary", !result);
  // The focus passes from a button that goes to the one that takes its place.
  if (focusWasOn instanceof HTMLButtonElement && focusWasOn.hidden) {
    ([stop, train, realign].find((button) => !button.hidden && !button.disabled) ?? dialog.querySelector("button"))?.focus();
  }
}

/** @param {Learning} status */
function draw(status) {
  const files = allFiles();
  const checked = files.filter((file) => file.checked);
  const foreign = files.filter((file) => file.foreign && !file.checked).length;
  const unsaved = checked.filter((file) => file.unsaved).length;
  const running = isRunning(status);
  byId("learn-intro").textContent = checked.length < 2
    ? "Mark at least two files as checked: one to learn from, and one to test on. About twenty make a start."
    : `The model adapts to the ${counted(checked.length, "checked file")}, less about a fifth that is held out to test it.` +
      (unsaved ? ` Unsaved edits in ${counted(unsaved, "of them", "of them")} do not count.` : "");

  // It is a live region, which would be read out at every change.
  if (byId("learn-verdict").textContent !== verdict(status)) byId("learn-verdict").textContent = verdict(status);
  Object.assign(typed("learn-progress", HTMLProgressElement), { hidden: !running, max: status.total || 1, value: status.done });
  opener.replaceChildren(...(running ? [status.state === "training" ? "Learning…" : "Realigning…"] : idleLabel));

  byId("learn-result").hidden = !status.result;
  if (status.result) drawResult(status.result);
  drawModels(status, running, (model) => update({ action: "use", model }));
  byId("learn-foreign-label").hidden = foreign === 0 || running || !status.realign_with;
  byId("learn-foreign-text").textContent = `Also realign ${counted(foreign, "TextGrid")} made elsewhere, perhaps by hand`;
  byId("learn-notes").replaceChildren(...(status.notes ?? []).map((note) => make("li", "", note)));
  byId("learn-error").textContent = refusal || (status.error ?? "");
  drawButtons(status);
  dialog.dataset.state = status.state;
}

/** Tells of a job that ended while the dialog was closed. @param {Learning} status */
function announce(status) {
  if (status.state === "trained" && !status.stopped) opener.replaceChildren("See what was learnt");
  else say(status.error ?? verdict(status), Boolean(status.error));
}

/** @param {Order} [order] */
async function update(order) {
  clearTimeout(timer);
  const turn = ++asked;
  if (order) {
    refusal = "";
    say("");
  }
  try {
    const status = await getLearning(order);
    if (turn !== asked) return;
    const running = isRunning(status);
    draw(status);
    if (order || (wasRunning && !running)) reloadFiles();
    if (wasRunning && !running && !dialog.open) announce(status);
    wasRunning = running;
  } catch (error) {
    if (order) refusal = messageOf(error);
    byId("learn-error").textContent = messageOf(error);
  }
  // It goes on asking after a failure, since the server may come back.
  if (turn === asked && (wasRunning || dialog.open)) timer = setTimeout(update, POLL_MS);
}

export function showLearning() {
  refusal = "";
  if (!dialog.open) dialog.showModal();
  update();
}

opener.addEventListener("click", showLearning);
byId("model-open").addEventListener("click", showLearning);
train.addEventListener("click", () => update({ action: "train" }));
stop.addEventListener("click", () => update({ action: "stop" }));
realign.addEventListener("click", () => update({ action: "realign", foreign: typed("learn-foreign", HTMLInputElement).checked }));
update();
