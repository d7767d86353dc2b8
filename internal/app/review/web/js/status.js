// What is said about the open file: its heading, warnings, buttons and selection.

import { zoomTo } from "./actions.js";
import { byId, counted, make, percent, typed } from "./dom.js";
import { isBusy } from "./session.js";
import { isEditable, onChange, selected, state } from "./state.js";
import { clock, length } from "./time.js";

/** @import {FileWindow, Warning} from "./api.js" */

/** @type {(id: string, enabled: boolean) => unknown} */
const enable = (id, enabled) => (typed(id, HTMLButtonElement).disabled = !enabled);

/** @param {FileWindow} file */
function facts(file) {
  const list = [length(file.duration)];
  if (file.state === "waiting") list.push("the aligner is at work on it…");
  if (file.state === "ready") {
    list.push(`confidence ${percent(file.confidence)}`, counted(file.doubtful, "doubtful boundary", "doubtful boundaries"));
    if (file.foreign) list.push("TextGrid made elsewhere");
  }
  if (file.unsaved) list.push("not saved");
  if (file.text_pending) list.push("text pending");
  return list.join(" · ");
}

/** @param {Warning} warning */
function drawWarning(warning) {
  if (warning.end - warning.start >= (state.file?.duration ?? 0) - 0.01) return make("p", "", warning.message);
  const link = make("button", "", clock(warning.start, 2));
  link.addEventListener("click", () => zoomTo({ start: warning.start, end: Math.max(warning.end, warning.start + 1) }));
  return make("p", "", link, warning.message);
}

/** Which of the open file's warnings is shown. One at a time leaves room for the tiers. */
let shownWarning = { id: "", index: 0 };

/** @param {FileWindow} file */
function drawWarnings({ id, error, warnings }) {
  const lines = [...(error ? [make("p", "", error)] : []), ...warnings.map(drawWarning)];
  const index = shownWarning.id === id && lines.length > 0 ? shownWarning.index % lines.length : 0;
  shownWarning = { id, index };
  byId("warnings").hidden = lines.length === 0;
  byId("warnings").classList.toggle("failure", Boolean(error) && index === 0);
  byId("warning").replaceChildren(...lines.slice(index, index + 1));
  byId("next-warning").hidden = lines.length < 2;
  byId("next-warning").textContent = `${index + 1} of ${lines.length} ›`;
}

byId("next-warning").addEventListener("click", () => {
  shownWarning.index++;
  if (state.file) drawWarnings(state.file);
});

/** @param {FileWindow} file */
function drawHeading(file) {
  const aligned = file.tiers.some(({ kind }) => kind === "phones");
  document.title = `${file.unsaved ? "• " : ""}${file.id} – taualign`;
  byId("name").textContent = file.id;
  byId("facts").textContent = facts(file);
  drawWarnings(file);
  enable("undo", file.can_undo);
  enable("redo", file.can_redo);
  byId("conflict").hidden = !file.conflict;
  byId("displaced").hidden = !file.displaced;
  byId("backup").textContent = file.displaced ?? "";
  byId("reread").hidden = !file.transcript_changed;
  byId("save-eaf").hidden = !file.eaf || !aligned;
  enable("revert", file.unsaved);
  enable("realign-all", aligned);
  enable("save", aligned);
  enable("check", aligned);
  byId("save").classList.toggle("primary", file.unsaved);
  byId("check").ariaPressed = String(file.checked);
  byId("check").replaceChildren(...(file.checked ? ["✓ Checked"] : ["Mark ", make("span", "wide", "as "), "checked"]));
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

let drawnFile = state.file;
onChange(() => {
  const { file } = state;
  // While the next file is on its way, the last stays up.
  if (file || !isBusy()) byId("file").hidden = !file;
  if (!file) return;
  if (file !== drawnFile) drawHeading((drawnFile = file));
  const words = make("span", "", ...describeSelection());
  if (words.textContent !== byId("selection").textContent) byId("selection").replaceChildren(words);
  const span = isEditable() ? selected() : undefined;
  for (const button of byId("selection-tools").querySelectorAll("button")) button.disabled = !span;
  byId("pin").textContent = span?.pinned ? "Unpin" : "Pin";
});
