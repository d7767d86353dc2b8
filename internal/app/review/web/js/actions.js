// What the keys and buttons do to the open file. Each is called in turn.

import { ask } from "./ask.js";
import { byId, messageOf, say } from "./dom.js";
import { exchange, isRealigning, move } from "./session.js";
import { isPlaying, play, stop } from "./sound.js";
import {
  SAME, covers, isEditable, isInView, levelOf, partner, reveal, select, selected, setView, spanAt, spansOf, state, viewSeconds, zoom,
} from "./state.js";
import { clock, parseClock } from "./time.js";
import { alignTyped, focusTranscript, forgetTyped } from "./transcript.js";
import { pendingText, sendTyping } from "./typing.js";

/** @import {Edit, Stretch} from "./api.js" */

/** How much is heard on one side of a boundary. */
const SIDE_SECONDS = 0.3;
/** The widest view in which a boundary can be judged. */
const CLOSE_PIXELS_PER_SECOND = 700;
const LABEL_HINT = "ARPAbet or IPA, or nothing for a pause. Any other label, such as VOT, stands for the sound that it replaces.";

/** @returns {Stretch | undefined} */
const selection = () => (state.range && state.range.end > state.range.start ? state.range : selected());

/** Where the user is: at the selection if it is in view. */
function here() {
  const time = state.range?.start ?? selected()?.start;
  return time !== undefined && isInView(time) ? time : undefined;
}

const middle = () => (state.view.start + state.view.end) / 2;

export const playSelection = () => (isPlaying() ? stop() : play(selection() ?? state.view));
export const playView = () => (isPlaying() ? stop() : play(state.view));

/** @param {-1 | 1} side */
export function playSide(side) {
  const time = here() ?? middle();
  return play(side < 0 ? { start: time - SIDE_SECONDS, end: time } : { start: time, end: Math.min(time + SIDE_SECONDS, state.file?.duration ?? 0) });
}

/** @param {number} factor */
export const zoomBy = (factor) => zoom(factor, here() ?? middle());

export const zoomAll = () => setView(middle() - 30, 60);

/** @param {number} share */
export const scroll = (share) => setView(state.view.start + share * viewSeconds(), viewSeconds());

/** @param {Stretch | undefined} stretch */
export function zoomTo(stretch = selection()) {
  if (!stretch) return;
  const margin = Math.max(0.03, (stretch.end - stretch.start) / 2);
  setView(stretch.start - Math.min(margin, 1), stretch.end - stretch.start + 2 * Math.min(margin, 1));
}

/** @type {(tier: number, time: number) => Promise<void>} */
async function goTo(tier, time) {
  select(tier, time);
  reveal(time);
  if (!covers(state.loaded, state.view)) await exchange();
}

export const goToTime = () => ask("Go to time", "Seconds, or minutes and seconds such as 12:04.5", "").then((text) => (text ? goToClock(text) : undefined));

/** @param {string} text */
async function goToClock(text) {
  const time = parseClock(text);
  const duration = state.file?.duration ?? 0;
  if (!(time <= duration)) throw new Error(`“${text}” is no time in this recording, which ends at ${clock(duration, 2)}.`);
  setView(time - viewSeconds() / 2, viewSeconds());
  await goTo(state.tier, time);
  state.range = { start: time, end: time };
  say("");
}

/** @param {-1 | 1} step */
export async function stepInterval(step) {
  const span = selected();
  if (!span || here() === undefined) {
    const first = spansOf().find(({ start }) => start > 0 && start >= state.view.start);
    return first && goTo(state.tier, first.start);
  }
  const time = step > 0 ? span.end : (spansOf().findLast(({ start }) => start < span.start)?.start ?? span.start);
  if (time < (state.file?.duration ?? 0) - SAME) await goTo(state.tier, time);
}

/** @param {-1 | 1} step */
export function stepTier(step) {
  const tiers = state.file?.tiers ?? [];
  let tier = state.tier + step;
  while (tiers[tier]?.kind === "points") tier += step;
  if (tiers[tier]) select(tier, state.at ?? middle());
}

/** @param {-1 | 1} step */
export async function stepDoubt(step) {
  const from = here() ?? (step > 0 ? state.view.start : state.view.end);
  const nearest = () => (state.file?.tiers ?? [])
    .flatMap(({ kind, intervals }, tier) => (kind === "phones" ? intervals.map((span) => ({ tier, span })) : []))
    .filter(({ span }) => levelOf(span) === "doubtful" && span.start >= state.loaded.start && (span.start - from) * step > SAME)
    .sort((a, b) => (a.span.start - b.span.start) * step)[0];
  const seconds = Math.min(viewSeconds(), Math.max(0.8, byId("tiers").clientWidth / CLOSE_PIXELS_PER_SECOND));
  const beyond = (step > 0 ? state.file?.doubt_after : state.file?.doubt_before) ?? null;
  if (!nearest() && beyond !== null) {
    setView(beyond - seconds / 2, seconds);
    await exchange();
  }
  const found = nearest();
  if (!found) return say(`No ${step > 0 ? "later" : "earlier"} boundary is doubtful.`);
  say("");
  setView(found.span.start - seconds / 2, seconds);
  await goTo(found.tier, found.span.start);
}

function editable() {
  const span = selected();
  if (!span) throw new Error("Select an interval first: click one, or press an arrow key.");
  if (!isEditable()) throw new Error("Only the tiers of phones and words can be edited here.");
  return span;
}

/** @param {number} seconds */
export async function nudge(seconds) {
  const { start } = editable();
  await move(start, start + seconds);
  state.range = null;
  reveal(state.at ?? start);
}

export function togglePin() {
  const span = editable();
  reveal(span.start);
  return keepingSelection({ action: span.pinned ? "unpin" : "pin", tier: state.tier, at: span.start, alone: !isRealigning() });
}

export function relabel() {
  const span = editable();
  if (state.tier !== partner("phones")) return focusTranscript();
  reveal(span.start);
  const edit = { action: "label", tier: state.tier, at: span.start };
  return ask("Label of this phone", LABEL_HINT, span.label).then((text) => (text === null || text === span.label ? undefined : exchange({ ...edit, text })));
}

export function split() {
  const span = editable();
  const tier = partner("phones");
  const at = state.range?.start ?? (span.start + span.end) / 2;
  reveal(at);
  return ask(`Label after the new boundary in “${spanAt(spansOf(tier), at)?.label ?? ""}”`, LABEL_HINT, "").then(async (text) => {
    if (text === null) return;
    await exchange({ action: "split", tier, at, text });
    select(tier, at);
  });
}

export async function join() {
  const { start } = editable();
  const time = clock(start, 3);
  if (!isInView(start)) {
    reveal(start);
    return say(`The boundary at ${time} was off the screen, so it was not removed. Here it is: press the key again to remove it.`);
  }
  await exchange({ action: "join", tier: state.tier, at: start });
  say(`Removed the boundary at ${time}.`);
}

/** Makes an edit, and keeps the same interval selected wherever it goes. @param {Edit} edit */
async function keepingSelection(edit) {
  const before = spansOf();
  const index = before.findIndex((span) => span === selected());
  await exchange(edit);
  if (index >= 0 && spansOf().length === before.length) state.at = spansOf()[index].start;
}

/** Undoes or redoes an edit, and goes to where it was made. @param {"undo" | "redo"} action */
export async function travel(action) {
  if (!(action === "undo" ? state.file?.can_undo : state.file?.can_redo)) return say(`There is nothing to ${action}.`);
  await keepingSelection({ action });
  const place = state.file?.changed;
  if (place && !covers(state.view, { start: place.at, end: place.at })) await goTo(place.tier, place.at);
  say(`${action === "undo" ? "Undone" : "Redone"}${place ? `, at ${clock(place.at, 3)}` : ""}.`);
}

export async function realignAll() {
  say("Realigning…");
  await keepingSelection({ action: "realign" });
  say("Realigned, all but the pins.");
}

const saved = () => `Saved to ${state.file?.path}`;

/** Saves, with any text that is still in the box. Text that cannot be aligned does not keep the rest from being saved. */
export async function save() {
  const revision = state.file?.revision;
  let aligned;
  try {
    aligned = await alignTyped();
  } catch (error) {
    if (!pendingText() || state.file?.revision !== revision || partner("phones") < 0) throw error;
    await exchange({ action: "save" });
    return say(`${saved()} without the text that you typed, which is pending: ${messageOf(error)}`, true);
  }
  const note = aligned && state.file?.note;
  await exchange({ action: "save" });
  if (note) say(`${saved()}. ${note}`, true);
  else if (!state.file?.note) say(aligned ? `${saved()}, with the new text aligned.` : `${saved()}.`);
}

export async function saveEAF() {
  await alignTyped();
  await exchange({ action: "eaf" });
  say(`${saved()}, and to ${state.file?.eaf} beside its own tiers. What that held before is kept as ${state.file?.kept}`);
}

export async function toggleChecked() {
  const checking = !state.file?.checked;
  await sendTyping();
  await exchange({ action: checking ? "check" : "uncheck" });
  if (checking) say(`${saved()}, and marked as checked. J goes to the next file.`);
}

export async function revert() {
  if (!state.file?.unsaved) return;
  await exchange({ action: "revert" });
  say("This is the version on disk.");
}

export async function keepMine() {
  if (!state.file?.conflict) return;
  await alignTyped();
  await exchange({ action: "overwrite" });
  say(state.file?.kept ? `${saved()}. The version that was on disk is kept as ${state.file.kept}` : `${saved()}.`);
}

export async function saveCopy() {
  if (!state.file?.conflict) return;
  await sendTyping();
  await exchange({ action: "copy" });
  const copy = state.file?.kept;
  forgetTyped();
  say(`Yours is saved as ${copy}.`);
  await exchange({ action: "revert" });
  say(`Yours is saved as ${copy}. This is the version on disk.`);
}

export async function takeTranscript() {
  say("Aligning…");
  await exchange({ action: "reread" });
  say("Aligned with the transcript on disk, and the pins of its unchanged words. Undo goes back.");
}

export const ignoreTranscript = () => exchange({ action: "ignore" });
