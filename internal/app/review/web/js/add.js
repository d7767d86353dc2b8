// Adding recordings and transcripts, by the button or by dropping them anywhere on the page.
// They are paired by name here, and read by the server.

import { UnknownEncoding, addFile } from "./api.js";
import { choices, offerLanguages } from "./choices.js";
import { byId, counted, make, messageOf, typed } from "./dom.js";
import { allFiles, goToFile, reloadFiles } from "./files.js";

/**
 * @typedef {object} Bundle What goes together.
 * @property {File} [recording]
 * @property {string} [id] The listed recording that the texts are for, if none came with them.
 * @property {File[]} texts
 */

const PREVIEW_BYTES = 4000;
const PREVIEW_LETTERS = 120;
const dialog = typed("add", HTMLDialogElement);
const chooser = typed("add-files", HTMLInputElement);
const textBox = typed("add-text", HTMLTextAreaElement);
const encoding = typed("add-encoding", HTMLSelectElement);
const language = typed("add-language", HTMLSelectElement);
const submit = typed("add-submit", HTMLButtonElement);

/** The files that are chosen and not added yet. @type {File[]} */
let chosen = [];
/** @type {Bundle[]} */
let bundles = [];
let adding = false;

/** @type {(name: string) => string} */
const keyOf = (name) => name.normalize().toLowerCase();
/** @type {(file: File) => string} */
const stemOf = ({ name }) => keyOf(name.replace(/\.[^.]*$/, ""));
/** @type {(files: File[]) => string} */
const namesOf = (files) => files.map(({ name }) => name).join(" and ");
/** @type {(bundle: Bundle) => File[]} */
const filesOf = ({ recording, texts }) => (recording ? [recording, ...texts] : texts);

/** @type {(text: string, isError?: boolean) => void} */
function tell(text, isError = false) {
  byId("add-message").textContent = text;
  byId("add-message").className = isError ? "error" : "faint";
}

/** @type {(text: string, isError?: boolean) => void} */
const report = (text, isError) => byId("add-report").append(make("li", isError ? "error" : "", text));

/** @type {(extensions: string[]) => Bundle[]} */
function paired(extensions) {
  const recordings = chosen.filter(({ name, type }) => !type.startsWith("text/") && !extensions.some((extension) => keyOf(name).endsWith(extension)));
  /** @type {Bundle[]} */
  const all = recordings.map((recording) => ({ recording, texts: [] }));
  for (const text of chosen.filter((file) => !recordings.includes(file))) {
    const listed = allFiles().filter(({ id }) => keyOf(id).split("/").at(-1) === stemOf(text));
    let own = all.find((bundle) => stemOf(filesOf(bundle)[0]) === stemOf(text));
    // One recording and one text go together, whatever their names.
    if (!own && chosen.length === 2 && recordings.length === 1 && listed.length === 0) own = all[0];
    if (own) own.texts.push(text);
    else all.push({ id: listed.length === 1 ? listed[0].id : undefined, texts: [text] });
  }
  return all;
}

/** @param {Bundle} bundle */
function describe({ recording, id, texts }) {
  if (recording) return `${recording.name}, with ${namesOf(texts) || "no transcript"}`;
  return `${namesOf(texts)}, ${id ? `for ${id}` : "which has no recording of its name yet"}`;
}

async function draw() {
  const { transcripts } = await choices;
  bundles = paired(transcripts);
  byId("add-plan").replaceChildren(...bundles.map((bundle) => make("li", "", describe(bundle))));
  byId("add-typed").hidden = !(bundles.length === 1 && bundles[0].texts.length === 0);
  submit.disabled = adding || !bundles.some(({ recording, id }) => recording ?? id);
  // The text as the chosen encoding reads it, from a little before its first letter that is not ASCII.
  const text = encoding.hidden || !encoding.value ? undefined : bundles[0]?.texts[0];
  const read = text ? new TextDecoder(encoding.value).decode(await text.slice(0, PREVIEW_BYTES).arrayBuffer()) : "";
  const from = Math.max(0, read.search(/\P{ASCII}/u) - PREVIEW_LETTERS / 4);
  byId("add-preview").textContent = read && `It reads: ${read.slice(from, from + PREVIEW_LETTERS)}`;
}

/** Files that are chosen one after another gather; one of the same name takes the other's place. @param {File[]} files */
async function take(files) {
  chosen = [...chosen.filter(({ name }) => !files.some((file) => file.name === name)), ...files];
  textBox.value = chooser.value = "";
  if (!dialog.open) {
    tell("They are paired by name, and copied into the folder. You can also drop them on the page.");
    byId("add-report").replaceChildren();
    dialog.showModal();
  }
  await draw();
  if (files.length > 0) (byId("add-typed").hidden ? submit : textBox).focus();
}

/** @param {Bundle} bundle */
function formOf({ recording, id = "", texts }) {
  const form = new FormData();
  if (recording) form.set("audio", recording);
  else form.set("id", id);
  for (const text of texts) form.append("text", text);
  if (!byId("add-typed").hidden && textBox.value.trim()) form.set("text", textBox.value);
  form.set("input", typed("add-input", HTMLSelectElement).value);
  form.set("language", language.value);
  form.set("encoding", encoding.hidden ? "" : encoding.value);
  return form;
}

/** What cannot be added stays chosen, to be tried with another encoding or language. */
async function addAll() {
  const ready = bundles.filter(({ recording, id }) => recording ?? id);
  const added = [];
  let isPlain = true;
  for (const [i, bundle] of ready.entries()) {
    const names = namesOf(filesOf(bundle));
    tell(`Adding ${i + 1} of ${ready.length}…`);
    try {
      const { id, isNew } = await addFile(formOf(bundle));
      added.push(id);
      chosen = chosen.filter((file) => !filesOf(bundle).includes(file));
      isPlain &&= isNew || !bundle.recording;
      report(isNew || !bundle.recording ? `${names}: added as ${id}.` : `${names}: the recording is here already, as ${id}.`);
    } catch (error) {
      if (error instanceof UnknownEncoding) encoding.hidden = false;
      report(`${names}: not added. ${messageOf(error)}`, true);
    }
  }
  tell(`${added.length} of ${counted(ready.length, "recording")} added.`, added.length < ready.length);
  if (added.length === 0) return;
  textBox.value = "";
  await reloadFiles();
  goToFile(added[0]);
  if (chosen.length > 0) return;
  encoding.hidden = true;
  if (isPlain) dialog.close();
}

byId("add-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  adding = submit.disabled = true;
  byId("add-report").replaceChildren();
  await addAll();
  adding = false;
  await draw();
});
byId("add-open").addEventListener("click", () => take([]));
chooser.addEventListener("change", () => take([...(chooser.files ?? [])]));
encoding.addEventListener("change", draw);
dialog.addEventListener("close", () => {
  if (dialog.open || adding) return;
  chosen = [];
  encoding.hidden = true;
});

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
  take(dropped);
});

offerLanguages(language, "Language: not named");
