// Opening a file and editing it. Requests go one at a time, in the order asked,
// so that keys pressed quickly act on what the ones before them left.

import { lastView, rememberView } from "./address.js";
import { Conflict, getFile } from "./api.js";
import { byId, clamp, complain, counted, say, typed } from "./dom.js";
import { SAME, changed, covers, onChange, partner, redraw, setView, spansOf, state, surroundings } from "./state.js";

/** @import {Edit, Stretch} from "./api.js" */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let pending = 0;
document.body.dataset.busy = "false";

export const isBusy = () => pending > 0;

/** Runs a task after those before it. @type {(task: () => unknown) => Promise<unknown>} */
export function inTurn(task) {
  pending++;
  document.body.dataset.busy = "true";
  queue = queue.then(task).catch(complain).finally(() => {
    document.body.dataset.busy = String(--pending > 0);
    // What is done is shown at once, so that no key or click acts on an older picture.
    if (pending === 0) redraw();
    else changed();
  }).catch(complain);
  return queue;
}

/** Fetches the intervals around the view, after an edit if one is given. Call it in turn. @param {Edit} [edit] */
export async function exchange(edit) {
  if (!state.id) return;
  const stretch = surroundings();
  const hadPhones = partner("phones") >= 0;
  const revision = state.file?.revision;
  try {
    state.file = await getFile(state.id, stretch, edit && { ...edit, revision });
  } catch (error) {
    if (edit && error instanceof Conflict) await exchange();
    throw error;
  }
  state.loaded = stretch;
  if (!hadPhones) state.tier = Math.max(0, partner("phones"));
  // What was said of the last version may not be true of this one.
  if (edit || (revision && revision !== state.file.revision)) {
    state.ghosts = [];
    say(state.file.note ?? "", Boolean(state.file.note));
  }
}

export const refresh = () => inTurn(() => state.file && exchange());

/** The file that will be open once all that was asked for is done. */
let wanted = "";
export const wantedFile = () => wanted;
export const isOpening = () => wanted !== state.file?.id;

/** @type {(id: string, linked?: Stretch) => Promise<unknown>} */
export function openFile(id, linked) {
  wanted = id;
  say("");
  return inTurn(async () => {
    // A command that was still waiting when the user moved on may have failed since.
    const failure = byId("message").matches(".error") ? `${state.id}: ${byId("message").textContent}` : "";
    rememberView();
    const view = linked ?? lastView(id);
    Object.assign(state, { id, file: null, tier: -1, at: null, range: null, dragged: null, ghosts: [] });
    await exchange();
    say(failure, failure !== "");
    const { duration = 0, checked = false } = state.file ?? {};
    // A checked file's boundaries were all accepted, so none moves unasked.
    typed("realign", HTMLInputElement).checked = !checked && realignWanted;
    const fits = Math.max(1, innerWidth / 500);
    if (view) setView(view.start, view.end - view.start);
    else setView(0, duration < 1.25 * fits ? duration : fits);
    if (!covers(state.loaded, state.view)) await exchange();
    redraw();
    if (!document.activeElement?.closest("input, textarea, dialog")) byId("stage").focus({ preventScroll: true });
  });
}

export const isRealigning = () => typed("realign", HTMLInputElement).checked;

let realignWanted = true;
byId("realign").addEventListener("change", () => (realignWanted = isRealigning()));

/**
 * Keeps a move within what the phones between it and the next pin allow.
 * @type {(from: number, to: number) => number}
 */
export function allowedMove(from, to) {
  const phones = spansOf(partner("phones"));
  const shove = isRealigning();
  const room = shove ? 0.005 : 0.002;
  const i = phones.findIndex((phone) => Math.abs(phone.start - from) < SAME);
  if (i < 0) return allowedWordMove(from, to);
  if (i === 0) return from;
  let [left, right] = [i - 1, i + 1];
  while (shove && left > 0 && !phones[left].pinned) left--;
  while (shove && right < phones.length && !phones[right].pinned) right++;
  const low = Math.min(from, phones[left].start + room * (i - left));
  const high = Math.max(from, phones[right - 1].end - room * (right - i));
  return roundTime(clamp(to, low, high));
}

/** @type {(seconds: number) => number} */
const roundTime = (seconds) => Math.round(seconds * 1e6) / 1e6;

/** A word's boundary that is no phone's moves alone, between its neighbours. @type {(from: number, to: number) => number} */
function allowedWordMove(from, to) {
  const room = 0.002;
  const words = spansOf();
  const i = words.findIndex((word) => Math.abs(word.start - from) < SAME);
  return i < 1 ? from : roundTime(clamp(to, Math.min(from, words[i - 1].start + room), Math.max(from, words[i].end - room)));
}

/** Moves and pins a boundary of the selected tier. Call it in turn. @type {(from: number, aim: number) => Promise<void>} */
export async function move(from, aim) {
  const to = allowedMove(from, aim);
  if (to === from) return say("This boundary cannot move any further that way.");
  const tier = partner("phones");
  const before = spansOf(tier);
  await exchange({ action: "move", tier: state.tier, at: from, to, alone: !isRealigning() });
  const starts = new Set(spansOf(tier).map((phone) => phone.start));
  state.at = to;
  state.ghosts = before.map((phone) => phone.start).filter((time) => !starts.has(time) && covers(state.loaded, { start: time, end: time }));
  const others = state.ghosts.length - 1;
  const by = `${Math.abs((to - from) * 1000).toFixed(0)} ms ${to > from ? "later" : "earlier"}`;
  if (!state.file?.note) say(`Pinned ${by}.${others > 0 ? ` ${counted(others, "neighbour")} followed, from the dotted lines.` : ""}`);
}

let attempted = state.view;
onChange(() => {
  if (state.file && pending === 0 && attempted !== state.view && !covers(state.loaded, state.view)) {
    attempted = state.view;
    refresh();
  }
});
// The TextGrid may have been edited in Praat meanwhile.
addEventListener("focus", refresh);
