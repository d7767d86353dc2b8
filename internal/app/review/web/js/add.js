// Adding recordings, by the button or by dropping them anywhere on the page.

import { addFile } from "./api.js";
import { byId, counted, make, messageOf, typed } from "./dom.js";
import { goToFile, reloadFiles } from "./files.js";

const dialog = typed("add", HTMLDialogElement);
const form = typed("add-form", HTMLFormElement);
const chooser = typed("add-audio", HTMLInputElement);
const textBox = typed("add-text", HTMLTextAreaElement);
const submit = typed("add-submit", HTMLButtonElement);

/** The kinds of transcript, in the order in which they are preferred. */
const TEXTS = ["phones", "txt", "lab", "srt", "vtt"];

/** @type {(file: File) => string} */
const stemOf = ({ name }) => name.replace(/\.[^.]*$/, "").normalize().toLowerCase();
/** @type {(file: File) => string} */
const extensionOf = ({ name }) => name.replace(/^.*\./, "").toLowerCase();
/** @type {(file: File) => boolean} */
const isText = (file) => TEXTS.includes(extensionOf(file));
/** @type {(file: File) => boolean} */
const isGrid = (file) => extensionOf(file) === "textgrid";

/** @type {(text: string, isError?: boolean) => void} */
function tell(text, isError = false) {
  byId("add-message").textContent = text;
  byId("add-message").className = isError ? "error" : "faint";
}

/** @type {(text: string, isError: boolean) => void} */
const report = (text, isError) => byId("add-report").append(make("li", isError ? "error" : "", text));

function show() {
  tell("Recordings are copied into the folder. Choose or drop several with their texts and TextGrids, and they are paired by name.");
  byId("add-report").replaceChildren();
  if (!dialog.open) dialog.showModal();
}

/** Adds each recording with the text and the TextGrid of its name. @type {(recordings: File[], others: File[]) => Promise<void>} */
async function addAll(recordings, others) {
  const unused = new Set(others);
  const added = [];
  for (const [i, recording] of recordings.entries()) {
    tell(`Adding ${i + 1} of ${recordings.length}…`);
    const own = others.filter((file) => stemOf(file) === stemOf(recording));
    const text = TEXTS.flatMap((extension) => own.filter((file) => extensionOf(file) === extension)).at(0);
    const grid = own.find(isGrid);
    const fields = new FormData();
    fields.set("audio", recording);
    if (text) fields.set("text", text);
    if (grid) fields.set("textgrid", grid);
    fields.set("input", text && extensionOf(text) === "phones" ? "phones" : typed("add-input", HTMLSelectElement).value);
    const partners = [text, grid].filter((file) => file !== undefined);
    for (const file of partners) unused.delete(file);
    try {
      const { id } = await addFile(fields);
      added.push(id);
      report(`${recording.name} is now ${id}, with ${partners.map(({ name }) => name).join(" and ") || "no text; open it to type one"}.`, false);
    } catch (error) {
      report(`${recording.name} was not added: ${messageOf(error)}`, true);
    }
  }
  for (const file of unused) {
    const isSpare = recordings.some((recording) => stemOf(recording) === stemOf(file));
    report(`${file.name} was not added: ${isSpare ? "its recording has another text" : "no recording has its name"}.`, true);
  }
  tell(`${added.length} of ${counted(recordings.length, "recording")} added.`);
  if (added.length) goToFile(added[0]);
  await reloadFiles();
}

/** One recording and its text go into the form, and anything more is added at once. @param {File[]} files */
async function take(files) {
  const others = files.filter((file) => isText(file) || isGrid(file));
  const recordings = files.filter((file) => !others.includes(file));
  const [recording, text] = [recordings.at(0), others.at(0)];
  if (recordings.length > 1 || others.length > 1 || others.some(isGrid) || (recording && text && stemOf(recording) !== stemOf(text))) {
    chooser.value = "";
    return addAll(recordings, others);
  }
  if (recording) {
    const one = new DataTransfer();
    one.items.add(recording);
    chooser.files = one.files;
  }
  if (text) textBox.value = await text.text();
  textBox.focus();
}

byId("add-open").addEventListener("click", show);
chooser.addEventListener("change", () => take([...(chooser.files ?? [])]));

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  const dropped = [...(event.dataTransfer?.files ?? [])];
  if (dropped.length === 0) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  show();
  take(dropped);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  submit.disabled = true;
  tell("Aligning…");
  try {
    const { id } = await addFile(new FormData(form));
    form.reset();
    dialog.close();
    goToFile(id);
    await reloadFiles();
  } catch (error) {
    tell(messageOf(error), true);
  } finally {
    submit.disabled = false;
  }
});
