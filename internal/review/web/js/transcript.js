// Correcting the transcript: all of a short file's, or the words in view of a long one.

import { byId, say, typed } from "./dom.js";
import { exchange, inTurn } from "./session.js";
import { MAX_VIEW_SECONDS, isPause, onChange, partner, spansOf, state } from "./state.js";

/** @typedef {{id: string, tier: number, at: number, to: number, text: string, title: string}} Passage */

/** How far a passage reaches into a pause beyond the view. */
const MARGIN_SECONDS = 0.5;
const box = typed("text", HTMLTextAreaElement);
const apply = typed("apply-text", HTMLButtonElement);

/** The passage whose text is in the box. @type {Passage | null} */
let passage = null;

/** @returns {Passage | null} */
function currentPassage() {
  const { sheet, view, id } = state;
  if (!sheet) return null;
  const tier = partner("words") >= 0 ? partner("words") : partner("phones");
  const { kind = "words", name = "" } = sheet.tiers[tier] ?? {};
  const alone = sheet.tiers.filter((other) => other.kind === "phones").length <= 1;
  const whole = tier < 0 || (sheet.duration <= MAX_VIEW_SECONDS && alone);
  const spans = spansOf(tier).filter(({ start, end }) => whole || (end > view.start && start < view.end));
  const labels = spans.filter((span) => (kind === "phones" ? span.label : !isPause(span))).map(({ label }) => label.trim().replaceAll(" ", "_"));
  const noun = kind === "phones" ? "Transcript in phones" : "Transcript";
  if (whole) return { id, tier, at: 0, to: sheet.duration, text: sheet.text || labels.join(" "), title: noun };
  if (spans.length === 0) return null;
  const [first, last] = [spans[0], spans[spans.length - 1]];
  const at = isPause(first) ? Math.max(first.start, view.start - MARGIN_SECONDS) : first.start;
  const to = isPause(last) ? Math.min(last.end, view.end + MARGIN_SECONDS) : last.end;
  return { id, tier, at, to, text: labels.join(" "), title: `${noun} from ${at.toFixed(2)} to ${to.toFixed(2)} s${alone ? "" : ` (${name})`}` };
}

const isEdited = () => passage?.id === state.id && box.value.trim() !== passage.text.replaceAll("\r", "").trim();

function drawButton() {
  apply.disabled = box.value.trim() === "" || !(isEdited() || state.sheet?.state === "failed");
  apply.classList.toggle("primary", !apply.disabled);
}

onChange(() => {
  // What the user has typed stays, with its passage, however they scroll.
  if (!isEdited()) {
    passage = currentPassage();
    if (box.value !== (passage?.text ?? "")) box.value = passage?.text ?? "";
    byId("passage-title").textContent = passage?.title ?? "Transcript";
  }
  drawButton();
});

box.addEventListener("input", drawButton);
box.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    box.value = passage?.text ?? "";
    drawButton();
  } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    apply.click();
  }
});

byId("passage").addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(async () => {
    if (passage?.id !== state.id) return;
    say("Aligning…");
    await exchange({ action: "text", tier: passage.tier, at: passage.at, to: passage.to, text: box.value });
    passage = null;
    say("Aligned with the new text.");
    byId("stage").focus();
  });
});
