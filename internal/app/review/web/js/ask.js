// Commands that open a field: a label, a time or the transcript. Such a command
// may have to wait for the server, and the keys that are typed meanwhile are
// meant for its field. They are held, and delivered once it is open.

import { byId, focusEditor, messageOf, typed } from "./dom.js";
import { inTurn, isBusy } from "./session.js";
import { redraw, state } from "./state.js";

const dialog = typed("ask", HTMLDialogElement);
const answer = typed("answer", HTMLInputElement);
/** It has the focus while keys are held. Being a real field, it also takes pasted and composed text. */
const catcher = typed("ahead", HTMLInputElement);

/** @type {(KeyboardEvent | string)[]} */
const held = [];

/**
 * Asks for a line of text. With null for its value it only tells.
 * @type {(question: string, hint: string, value: string | null) => Promise<string | null>}
 */
export function ask(question, hint, value) {
  byId("ask-title").textContent = question;
  byId("ask-hint").textContent = hint;
  Object.assign(answer, { value: value ?? "", readOnly: value === null });
  dialog.returnValue = "";
  dialog.showModal();
  answer.select();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes" ? answer.value : null), { once: true });
  });
}

/** Runs a command in turn. It must open its field, or throw, before it waits for anything. @param {() => unknown} open */
export function aim(open) {
  if (isBusy() || held.length > 0) catcher.focus();
  else focusEditor();
  inTurn(() => {
    redraw();
    focusEditor();
    let done;
    try {
      if (!state.file) throw new Error("No file is open.");
      done = open();
    } catch (error) {
      // What is typed next was meant as text, and must not run as commands.
      done = ask(messageOf(error), "", null);
    }
    // A held key may aim anew, and the rest are then held for that.
    while (held.length > 0 && document.activeElement !== catcher) deliver(held.shift() ?? "");
    return done;
  });
}

/** @param {KeyboardEvent | string} stroke */
function deliver(stroke) {
  const target = document.activeElement ?? document.body;
  if (stroke instanceof KeyboardEvent && !target.dispatchEvent(new KeyboardEvent("keydown", stroke))) return;
  if (stroke instanceof KeyboardEvent && stroke.key === "Escape") target.closest("dialog")?.close();
  else if (target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement) strike(target, stroke);
}

/**
 * Does in a field what a key would have, which a browser does only for real ones.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {KeyboardEvent | string} stroke
 */
function strike(field, stroke) {
  if (typeof stroke === "string") return void document.execCommand("insertText", false, stroke);
  const { key, shiftKey } = stroke;
  const isShortcut = (stroke.ctrlKey || stroke.metaKey) && !stroke.getModifierState("AltGraph");
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  const [anchor, caret] = field.selectionDirection === "backward" ? [end, start] : [start, end];
  const byWord = isShortcut || stroke.altKey;
  const back = caret - (field.value.slice(0, caret).match(byWord ? /\S*\s*$/u : /\P{M}?\p{M}*$/u)?.[0].length ?? 0);
  const on = caret + (field.value.slice(caret).match(byWord ? /^\s*\S*/u : /^\P{M}?\p{M}*/u)?.[0].length ?? 0);
  const collapses = start < end && !shiftKey;
  const to = { Home: 0, End: field.value.length, ArrowLeft: collapses ? start : back, ArrowRight: collapses ? end : on }[key];
  if (to !== undefined) {
    const from = shiftKey ? anchor : to;
    field.setSelectionRange(Math.min(from, to), Math.max(from, to), to < from ? "backward" : "forward");
  } else if (key === "Backspace" || key === "Delete") {
    if (start === end) field.setSelectionRange(key === "Delete" ? caret : back, key === "Delete" ? on : caret);
    if (field.selectionStart !== field.selectionEnd) document.execCommand("delete");
  } else if (key === "Enter" && field instanceof HTMLInputElement) field.form?.querySelector("button")?.click();
  else if (isShortcut && key === "a") field.select();
  else if (key === "Enter") strike(field, "\n");
  else if (!isShortcut && [...key].length === 1) strike(field, key);
}

catcher.addEventListener("keydown", (event) => {
  event.stopPropagation();
  const isPaste = (event.ctrlKey || event.metaKey) && event.key === "v";
  if (isPaste || event.isComposing || ["Dead", "Process", "Unidentified"].includes(event.key)) return;
  event.preventDefault();
  held.push(event);
});

for (const type of ["input", "compositionend"]) {
  catcher.addEventListener(type, (event) => {
    if ((event instanceof InputEvent && event.isComposing) || catcher.value === "") return;
    held.push(catcher.value);
    catcher.value = "";
  });
}
