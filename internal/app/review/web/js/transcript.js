// Correcting the transcript: all of a short file's, or the words in view of a long one.

import { aim } from "./ask.js";
import { byId, focusEditor, say, typed } from "./dom.js";
import { exchange, inTurn, isBusy, isOpening, isRealigning } from "./session.js";
import { MAX_VIEW_SECONDS, isPause, onChange, partner, spansOf, state } from "./state.js";
import { clock } from "./time.js";
import { dropTyping, keepTyping, pendingText, sendTyping, sendingError } from "./typing.js";

/** @import {Passage} from "./api.js" */

/** How far a passage reaches into a pause beyond the view. */
const MARGIN_SECONDS = 0.5;
const box = typed("text", HTMLTextAreaElement);
const apply = typed("apply-text", HTMLButtonElement);

/** What is in the box, and the file that it is of. @type {Passage & {id: string} | null} */
let shown = null;

const isAlone = () => (state.file?.tiers ?? []).filter(({ kind }) => kind === "phones").length <= 1;

/** @returns {Passage | null} */
function passageInView() {
  const { file, view } = state;
  if (!file) return null;
  const tier = partner("words") >= 0 ? partner("words") : partner("phones");
  if (tier < 0 || (file.duration <= MAX_VIEW_SECONDS && isAlone())) return { tier, at: 0, to: file.duration, text: file.text };
  const spans = spansOf(tier).filter(({ start, end }) => end > view.start && start < view.end);
  if (spans.length === 0) return null;
  const [first, last] = [spans[0], spans[spans.length - 1]];
  const from = isPause(first) ? Math.max(first.start, view.start - MARGIN_SECONDS) : first.start;
  const until = isPause(last) ? Math.min(last.end, view.end + MARGIN_SECONDS) : last.end;
  // A token such as "1990" may be several words, and is shown whole.
  const tokens = (file.tiers[tier].tokens ?? []).filter(({ start, end }) => (start < end ? end > from && start < until : start >= from && start <= until));
  const [at, to] = [Math.min(from, ...tokens.map(({ start }) => start)), Math.max(until, ...tokens.map(({ end }) => end))];
  return { tier, at, to, text: tokens.map(({ text }) => text).join("").trim() };
}

/** @param {Passage} passage */
function titleOf({ tier, at, to }) {
  const { kind = "words", speaker = "" } = state.file?.tiers[tier] ?? {};
  const whole = at <= 0 && to >= (state.file?.duration ?? 0);
  return (kind === "phones" ? "Transcript in phones" : "Transcript") +
    (whole ? "" : ` from ${clock(at, 2)} to ${clock(to, 2)}`) + (isAlone() || !speaker ? "" : ` (${speaker})`);
}

function fill() {
  const passage = pendingText() ?? passageInView();
  if (box.value !== (passage?.text ?? "")) box.value = passage?.text ?? "";
  shown = passage && { ...passage, id: state.id, text: box.value };
}

function draw() {
  if (!state.file) return;
  // A box that has the focus is the user's, whatever has become of the file.
  if (document.activeElement !== box || shown?.id !== state.id) fill();
  const [pending, error] = [pendingText(), sendingError()];
  const clash = error?.isClash ? error.message : pending?.clash;
  byId("passage-title").textContent = shown ? titleOf(shown) : "Transcript";
  byId("pending").hidden = byId("discard-text").hidden = !pending;
  byId("pending").textContent = `· ${clash ?? (error ? `not kept yet. ${error.message}` : "pending: kept, but not aligned yet")}`;
  byId("pending").classList.toggle("error", Boolean(clash));
  byId("insist-text").hidden = !clash;
  apply.disabled = box.value.trim() === "" || !(pending || state.file.state === "failed");
  apply.classList.toggle("primary", !apply.disabled);
}

export function focusTranscript() {
  box.focus();
}

/** Aligns the pending text, or else what is in the box. Call it in turn. */
async function align(mine = false) {
  await sendTyping(mine);
  const passage = state.file?.pending ?? (state.file?.state === "failed" ? shown : null);
  if (!passage) return false;
  const { tier, at, to, text } = passage;
  say("Aligning…");
  // It changes nothing in its base, so what is aligned is the text that the server keeps.
  await exchange({ action: "text", tier, at, to, text, base: text, mine, alone: !isRealigning() });
  return true;
}

/** Aligns what the user has typed, and reports whether there was anything. Call it in turn. */
export const alignTyped = async () => Boolean(pendingText()) && align();

/** Shows the file's own text again. */
export function forgetTyped() {
  dropTyping();
  shown = null;
}

/** The keys go back to the editor at once, so that it does not depend on the server where the next one lands. */
function submit(mine = false) {
  focusEditor();
  inTurn(async () => {
    const wasChecked = state.file?.checked;
    if (!(await align(mine))) return;
    const unchecked = wasChecked && !state.file?.checked ? " The file is no longer marked as checked." : "";
    say((state.file?.note ?? "Aligned with the new text.") + unchecked, Boolean(state.file?.note));
  });
}

onChange(draw);

box.addEventListener("input", () => {
  if (!shown) return;
  keepTyping(shown.id, shown, box.value);
  shown.text = box.value;
  draw();
});
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  submit();
});
// While another file opens, the box still shows the last one's text.
box.addEventListener("pointerdown", (event) => {
  if (!isOpening() || !isBusy()) return;
  event.preventDefault();
  aim(focusTranscript);
});

byId("discard-text").addEventListener("click", () => {
  // Text that clashed with another tab's never reached the server, whose pending text is that tab's.
  const wasRefused = sendingError()?.isClash;
  focusEditor();
  forgetTyped();
  inTurn(async () => {
    await exchange();
    if (!wasRefused) await exchange({ action: "discard" });
    say("");
  });
});
byId("insist-text").addEventListener("click", () => submit(true));
byId("passage").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
