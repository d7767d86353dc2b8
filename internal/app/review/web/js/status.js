// What is said about the open file: its heading, warnings, buttons and selection.

import { zoomTo } from "./actions.js";
import { byId, counted, make, percent, typed } from "./dom.js";
import { isEditable, onChange, selected, state } from "./state.js";
import { clock, length } from "./time.js";

/** @import {Sheet, Warning} from "./api.js" */

/** @type {(id: string, enabled: boolean) => unknown} */
const enable = (id, enabled) => (typed(id, HTMLButtonElement).disabled = !enabled);

/** @param {Sheet} sheet */
function facts(sheet) {
  const list = [length(sheet.duration)];
  if (sheet.state === "waiting") list.push("the aligner is at work on it…");
  if (sheet.state === "ready") {
    list.push(`confidence ${percent(sheet.confidence)}`, counted(sheet.doubtful, "doubtful boundary", "doubtful boundaries"));
    if (sheet.language && sheet.language !== "en") list.push(`read as ${sheet.language}`);
    if (sheet.foreign) list.push("TextGrid made elsewhere");
  }
  if (sheet.unsaved) list.push("not saved");
  if (sheet.text_pending) list.push("text pending");
  return list.join(" · ");
}

/** @param {Warning} warning */
function drawWarning(warning) {
  if (warning.end - warning.start >= (state.sheet?.duration ?? 0) - 0.01) return make("li", "", warning.message);
  const link = make("button", "", clock(warning.start, 2));
  link.addEventListener("click", () => zoomTo({ start: warning.start, end: Math.max(warning.end, warning.start + 1) }));
  return make("li", "", link, warning.message);
}

/** @param {Sheet} sheet */
function drawHeading(sheet) {
  const aligned = sheet.tiers.some(({ kind }) => kind === "phones");
  document.title = `${sheet.unsaved ? "• " : ""}${sheet.id} – taualign`;
  byId("name").textContent = sheet.id;
  byId("facts").textContent = facts(sheet);
  byId("warnings").replaceChildren(...(sheet.error ? [make("li", "failure", sheet.error)] : []), ...sheet.warnings.map(drawWarning));
  enable("undo", sheet.can_undo);
  enable("redo", sheet.can_redo);
  byId("conflict").hidden = !sheet.conflict;
  byId("displaced").hidden = !sheet.displaced;
  byId("backup").textContent = sheet.displaced ?? "";
  enable("revert", sheet.unsaved);
  enable("realign-all", aligned);
  enable("save", aligned);
  enable("check", aligned);
  byId("save").classList.toggle("primary", sheet.unsaved);
  byId("check").ariaPressed = String(sheet.checked);
  byId("check").replaceChildren(...(sheet.checked ? ["✓ Checked"] : ["Mark ", make("span", "wide", "as "), "checked"]));
}

/** @returns {(Node | string)[]} */
function describeSelection() {
  const span = selected();
  const { range, dragged } = state;
  /** @type {(start: number, end: number) => string} */
  const times = (start, end) => `${start.toFixed(3)}–${end.toFixed(3)} s · ${((end - start) * 1000).toFixed(0)} ms`;
  if (range) return [range.end > range.start ? times(range.start, range.end) : `Cursor at ${range.start.toFixed(3)} s`];
  if (!span) return [make("span", "faint", "Click an interval to hear it; drag a boundary to move it.")];
  const label = make("strong", "", (span.label || "(pause)") + (span.sound ? ` (for ${span.sound})` : ""));
  if (dragged !== null) {
    return [label, ` starts at ${dragged.toFixed(3)} s · ${dragged < span.start ? "−" : "+"}${Math.abs((dragged - span.start) * 1000).toFixed(0)} ms`];
  }
  const fit = span.fit ? ` · fit ${percent(span.fit)}` : "";
  const heard = span.heard ? ` · ${span.heard === "sil" ? "seems absent" : `sounds like ${span.heard}`}` : "";
  const confidence = span.confidence ? ` · start ${percent(span.confidence)} sure` : "";
  return [label, ` ${times(span.start, span.end)}${span.pinned ? " · start pinned" : confidence}${fit}${heard}`];
}

let drawnSheet = state.sheet;
onChange(() => {
  const { sheet } = state;
  // While the next file is on its way, the last stays up.
  if (sheet || document.body.dataset.busy !== "true") byId("file").hidden = !sheet;
  if (!sheet) return;
  if (sheet !== drawnSheet) drawHeading((drawnSheet = sheet));
  const words = make("span", "", ...describeSelection());
  if (words.textContent !== byId("selection").textContent) byId("selection").replaceChildren(words);
  const span = isEditable() ? selected() : undefined;
  for (const button of byId("selection-tools").querySelectorAll("button")) button.disabled = !span;
  byId("pin").textContent = span?.pinned ? "Unpin" : "Pin";
});
