// Correcting the transcript: all of a short file's, or the words in view of a long one.

import { byId, say, typed } from "./dom.js";
import { exchange, inTurn, isRealigning } from "./session.js";
import { MAX_VIEW_SECONDS, isPause, onChange, partner, spansOf, speaker, state } from "./state.js";
import { clock } from "./time.js";
import { keepTyping, pendingText, sendTyping, sendingError } from "./typing.js";

/**
 * @import {Passage} from "./api.js"
 * @typedef {Omit<Passage, "text"> & {id: string, text: string | null}} Shown Its text is the file's; null if that is not known.
 */

/** How far a passage reaches into a pause beyond the view. */
const MARGIN_SECONDS = 0.5;
/** What would be read as a mark in any text; a tier named marks may be the user's own. */
const PLAIN_MARK = /^([[<{]|\(\()/;
const box = typed("text", HTMLTextAreaElement);
const apply = typed("apply-text", HTMLButtonElement);

/** The passage whose text is in the box. @type {Shown | null} */
let passage = null;

const isAlone = () => (state.sheet?.tiers ?? []).filter(({ kind }) => kind === "phones").length <= 1;

/** The marks, such as [laughs], that go with a tier of words. @param {number} tier */
function marksOf(tier) {
  const tiers = state.sheet?.tiers ?? [];
  if (tiers[tier]?.kind !== "words") return [];
  return tiers.find(({ name }) => /(^| - )marks$/.test(name) && speaker(name) === speaker(tiers[tier].name))?.intervals ?? [];
}

/** @returns {Shown | null} */
function currentPassage() {
  const { sheet, view, id } = state;
  if (!sheet) return null;
  const tier = partner("words") >= 0 ? partner("words") : partner("phones");
  const { kind = "words" } = sheet.tiers[tier] ?? {};
  const whole = tier < 0 || (sheet.duration <= MAX_VIEW_SECONDS && isAlone());
  const spans = spansOf(tier).filter(({ start, end }) => whole || (end > view.start && start < view.end));
  const units = spans.filter((span) => (kind === "phones" ? span.label : !isPause(span)));
  /** @type {(at: number, to: number) => string} */
  const textOf = (at, to) => [
    ...marksOf(tier).filter(({ label, start, end }) => PLAIN_MARK.test(label) && at <= (start + end) / 2 && (start + end) / 2 <= to),
    ...units.map((unit) => ({ ...unit, label: unit.label.trim().replaceAll(" ", "_") })),
  ].sort((a, b) => a.start - b.start).map(({ label }) => label).join(" ");
  if (whole) return { id, tier, at: 0, to: sheet.duration, text: sheet.text || textOf(0, sheet.duration) };
  if (spans.length === 0) return null;
  const [first, last] = [spans[0], spans[spans.length - 1]];
  const at = isPause(first) ? Math.max(first.start, view.start - MARGIN_SECONDS) : first.start;
  const to = isPause(last) ? Math.min(last.end, view.end + MARGIN_SECONDS) : last.end;
  return { id, tier, at, to, text: textOf(at, to) };
}

/** @param {Shown} shown */
function titleOf({ tier, at, to }) {
  const { kind = "words", name = "" } = state.sheet?.tiers[tier] ?? {};
  const whole = at <= 0 && to >= (state.sheet?.duration ?? 0);
  return (kind === "phones" ? "Transcript in phones" : "Transcript") +
    (whole ? "" : ` from ${clock(at, 2)} to ${clock(to, 2)}`) + (isAlone() ? "" : ` (${name})`);
}

const isEdited = () => passage?.id === state.id && box.value.trim() !== passage.text?.replaceAll("\r", "").trim();

function draw() {
  // What the user has typed stays, with its passage, however they scroll.
  if (!isEdited()) {
    const pending = state.sheet && pendingText();
    passage = pending ? { ...pending, id: state.id, text: null } : currentPassage();
    const text = (pending || passage)?.text ?? "";
    if (box.value !== text) box.value = text;
  }
  byId("passage-title").textContent = passage ? titleOf(passage) : "Transcript";
  byId("pending").hidden = byId("discard-text").hidden = !isEdited();
  byId("pending").textContent = sendingError() ? `· not kept yet. ${sendingError()}` : "· pending: kept, but not aligned yet";
  apply.disabled = box.value.trim() === "" || !(isEdited() || state.sheet?.state === "failed");
  apply.classList.toggle("primary", !apply.disabled);
}

/** Aligns the text in the box. Call it in turn. */
async function align() {
  if (passage?.id !== state.id) return;
  const { tier, at, to } = passage;
  const text = box.value;
  await sendTyping();
  say("Aligning…");
  await exchange({ action: "text", tier, at, to, text, alone: !isRealigning() });
  // More may have been typed meanwhile.
  if (box.value === text) passage = null;
}

/** Aligns what the user has typed, and reports whether there was anything. Call it in turn. */
export async function alignTyped() {
  const edited = isEdited();
  await (edited ? align() : sendTyping());
  return edited;
}

onChange(draw);

box.addEventListener("input", () => {
  // While another file opens, the box still shows the last one's text.
  if (passage?.id !== state.id) return;
  const { id, tier, at, to } = passage;
  keepTyping(id, isEdited() ? { tier, at, to, text: box.value } : null);
  draw();
});
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  draw();
  apply.click();
});

byId("discard-text").addEventListener("click", () => {
  keepTyping(state.id, null);
  passage = null;
  byId("stage").focus();
  inTurn(sendTyping);
});

byId("passage").addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(async () => {
    const wasChecked = state.sheet?.checked;
    await align();
    const unchecked = wasChecked && !state.sheet?.checked ? " The file is no longer marked as checked." : "";
    say((state.sheet?.note ?? "Aligned with the new text.") + unchecked, Boolean(state.sheet?.note));
    byId("stage").focus();
  });
});
