// The commands: their keys, their buttons and the guide to them.

import * as actions from "./actions.js";
import { aim } from "./ask.js";
import { byId, focusEditor, make, typed } from "./dom.js";
import { showDownloads } from "./download.js";
import { focusFilter, stepFile } from "./files.js";
import { showLearning } from "./learn.js";
import { inTurn, isBusy } from "./session.js";
import { stop } from "./sound.js";
import { select, state } from "./state.js";
import { focusTranscript } from "./transcript.js";

/**
 * @typedef {object} Command
 * @property {string[]} keys
 * @property {string} about
 * @property {() => unknown} run
 * @property {boolean} [atOnce] It needs no open file, and waits for no request.
 * @property {boolean} [takesKeys] It opens a field, which the next keys are meant for.
 * @property {boolean} [repeats] A double click on its button means it twice.
 */

const showGuide = () => typed("keys", HTMLDialogElement).showModal();

function deselect() {
  stop();
  select(state.tier, null);
}

/** @type {Record<string, Record<string, Command>>} */
const groups = {
  Listen: {
    playSelection: { keys: ["Space", "Tab"], about: "Play the selection, or stop", run: actions.playSelection },
    playView: { keys: ["Shift+Space"], about: "Play the view", run: actions.playView },
    playBefore: { keys: ["B"], about: "Play up to the boundary", run: () => actions.playSide(-1) },
    playAfter: { keys: ["A"], about: "Play from the boundary", run: () => actions.playSide(1) },
  },
  "Move about": {
    nextDoubt: { keys: ["N"], about: "Next doubtful boundary", run: () => actions.stepDoubt(1), repeats: true },
    previousDoubt: { keys: ["Shift+N"], about: "Previous doubtful boundary", run: () => actions.stepDoubt(-1), repeats: true },
    previous: { keys: ["←"], about: "Previous interval", run: () => actions.stepInterval(-1) },
    next: { keys: ["→"], about: "Next interval", run: () => actions.stepInterval(1) },
    up: { keys: ["↑"], about: "Tier above", run: () => actions.stepTier(-1) },
    down: { keys: ["↓"], about: "Tier below", run: () => actions.stepTier(1) },
    zoomIn: { keys: ["+", "="], about: "Zoom in", run: () => actions.zoomBy(1 / 2), repeats: true },
    zoomOut: { keys: ["-"], about: "Zoom out", run: () => actions.zoomBy(2), repeats: true },
    zoomSelection: { keys: ["Z"], about: "Zoom to the selection", run: () => actions.zoomTo() },
    zoomAll: { keys: ["0"], about: "Show all, up to a minute", run: actions.zoomAll },
    back: { keys: ["PageUp"], about: "Scroll back", run: () => actions.scroll(-0.8) },
    forward: { keys: ["PageDown"], about: "Scroll on", run: () => actions.scroll(0.8) },
    goToTime: { keys: ["G"], about: "Go to a time", run: actions.goToTime, takesKeys: true },
    deselect: { keys: ["Escape"], about: "Select nothing", run: deselect },
  },
  Correct: {
    earlier: { keys: ["Shift+←"], about: "Nudge 5 ms earlier", run: () => actions.nudge(-0.005), repeats: true },
    later: { keys: ["Shift+→"], about: "Nudge 5 ms later", run: () => actions.nudge(0.005), repeats: true },
    slightlyEarlier: { keys: [","], about: "Nudge 1 ms earlier", run: () => actions.nudge(-0.001) },
    slightlyLater: { keys: ["."], about: "Nudge 1 ms later", run: () => actions.nudge(0.001) },
    pin: { keys: ["P"], about: "Pin it where it is, or unpin", run: actions.togglePin },
    label: { keys: ["Enter"], about: "Relabel the phone", run: actions.relabel, takesKeys: true },
    split: { keys: ["S"], about: "Add a boundary at the cursor", run: actions.split, takesKeys: true },
    join: { keys: ["Backspace", "Delete"], about: "Remove the boundary", run: actions.join },
    text: { keys: ["T"], about: "Correct the transcript", run: focusTranscript, takesKeys: true },
    realign: { keys: ["R"], about: "Realigning on or off", run: () => byId("realign").click() },
    realignAll: { keys: ["Shift+R"], about: "Realign this file, all but its pins", run: actions.realignAll },
    undo: { keys: ["Ctrl+Z"], about: "Undo", run: () => actions.travel("undo"), repeats: true },
    redo: { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], about: "Redo", run: () => actions.travel("redo"), repeats: true },
  },
  Files: {
    save: { keys: ["Ctrl+S"], about: "Save", run: actions.save },
    check: { keys: ["C"], about: "Save and mark as checked, or unmark", run: actions.toggleChecked },
    revert: { keys: [], about: "Take the version on disk; Undo brings yours back", run: actions.revert },
    keepMine: { keys: [], about: "Save yours, and keep the version on disk as a backup", run: actions.keepMine },
    saveCopy: { keys: [], about: "Save yours under another name, and take the version on disk", run: actions.saveCopy },
    saveEAF: { keys: [], about: "Save, and put the words and phones into the ELAN file too", run: actions.saveEAF },
    takeTranscript: { keys: [], about: "Align the transcript on disk; Undo brings yours back", run: actions.takeTranscript },
    ignoreTranscript: { keys: [], about: "Keep the words that are here", run: actions.ignoreTranscript },
    download: { keys: ["D"], about: "Download", run: showDownloads, atOnce: true },
    nextFile: { keys: ["J"], about: "Next file", run: () => stepFile(1), atOnce: true },
    previousFile: { keys: ["K"], about: "Previous file", run: () => stepFile(-1), atOnce: true },
    filter: { keys: ["/"], about: "Filter the list", run: focusFilter, atOnce: true },
    learn: { keys: ["L"], about: "Learn, or choose a model", run: showLearning, atOnce: true },
    guide: { keys: ["?"], about: "This guide", run: showGuide, atOnce: true },
  },
};

/** @type {[string[], string][]} */
const hints = [
  [["N"], "next doubtful"], [["←", "→"], "select"], [["Space"], "play"], [["Shift+←", "Shift+→"], "nudge"], [["P"], "pin"],
  [["+", "-"], "zoom"], [["Ctrl+Z"], "undo"], [["C"], "checked"], [["J"], "next file"], [["?"], "all keys"],
];

/** @type {Record<string, Command>} */
const commands = Object.assign({}, ...Object.values(groups));

/** @param {Command} command */
function run(command) {
  if (command.atOnce) command.run();
  else if (command.takesKeys) aim(command.run);
  else inTurn(() => state.file && command.run());
}

/** @param {KeyboardEvent} event */
function nameOf(event) {
  /** @type {Record<string, string>} */
  const names = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
  // On a Cyrillic or Greek layout, a letter goes by its place on the keyboard.
  const typedKey = /^\p{L}$/u.test(event.key) && !/[a-z]/i.test(event.key) ? event.code.replace("Key", "") : event.key;
  const key = names[typedKey] ?? (typedKey.length === 1 ? typedKey.toUpperCase() : typedKey);
  // Whether a sign needs Shift depends on the layout.
  const shift = event.shiftKey && (typedKey.length > 1 || /[a-z ]/i.test(typedKey));
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shift ? "Shift+" : ""}${key}`;
}

addEventListener("keydown", (event) => {
  const name = nameOf(event);
  const command = Object.values(commands).find(({ keys }) => keys.includes(name));
  const target = event.target instanceof Element ? event.target : document.body;
  if (!command || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (target.closest("textarea, input:not([type=checkbox])") && name !== "Ctrl+S") {
    if (name === "Escape") focusEditor();
    return;
  }
  // Tab plays as in Praat, but only with something selected, so that it can also leave the editor.
  if (name === "Tab" && (target.id !== "stage" || state.at === null)) return;
  // A menu keeps the keys that work it, and a long one the letters that search it.
  if (target.closest("select") && (["Space", "Enter", "↑", "↓"].includes(name) || (target.id === "language" && /^(Shift\+)?[A-Z]$/.test(name)))) return;
  if (["Space", "Enter"].includes(name) && target.closest("button, a, input")) return;
  event.preventDefault();
  // A held key must not pile up requests that go on after it is let go.
  if (!event.repeat || !isBusy()) run(command);
});

for (const button of document.querySelectorAll("button")) {
  const command = commands[button.dataset.command ?? ""];
  if (!command) continue;
  button.title = command.about + (command.keys.length ? ` (${command.keys[0]})` : "");
  button.addEventListener("click", (event) => {
    if (event.detail > 0) focusEditor();
    if (event.detail < 2 || command.repeats) run(command);
  });
}

// A menu that was used with the pointer gives the keys back to the editor.
for (const menu of document.querySelectorAll("main select, nav select")) {
  let pointed = false;
  menu.addEventListener("pointerdown", () => (pointed = true));
  menu.addEventListener("blur", () => (pointed = false));
  menu.addEventListener("change", () => pointed && focusEditor());
}

/** @param {string[]} keys */
const caps = (keys) => keys.flatMap((key) => [make("kbd", "", navigator.userAgent.includes("Mac") ? key.replace("Ctrl", "⌘") : key), " "]);

byId("keys-open").addEventListener("click", showGuide);
byId("hints").replaceChildren(...hints.map(([keys, about]) => make("span", "", ...caps(keys), about)));
byId("key-guide").replaceChildren(...Object.entries(groups).map(([title, group]) => make(
  "section", "", make("h3", "", title),
  ...Object.values(group).filter(({ keys }) => keys.length).map(({ keys, about }) => make("p", "", make("span", "", about), make("span", "", ...caps(keys)))),
)));
