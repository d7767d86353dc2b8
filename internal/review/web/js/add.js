// Adding a recording, by its button or by dropping it anywhere on the page.

import { addFile } from "./api.js";
import { byId, messageOf, typed } from "./dom.js";
import { goToFile, reloadFiles } from "./files.js";

const dialog = typed("add", HTMLDialogElement);
const form = typed("add-form", HTMLFormElement);
const submit = typed("add-submit", HTMLButtonElement);

/** @type {(text: string, isError?: boolean) => void} */
function tell(text, isError = false) {
  byId("add-message").textContent = text;
  byId("add-message").className = isError ? "error" : "faint";
}

function show() {
  tell("The recording and its text are copied into the folder.");
  if (!dialog.open) dialog.showModal();
}

byId("add-open").addEventListener("click", show);

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", async (event) => {
  const dropped = [...(event.dataTransfer?.files ?? [])];
  if (dropped.length === 0) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  show();
  const text = dropped.find(({ name }) => /\.(txt|lab|phones)$/i.test(name));
  const recording = dropped.find((file) => file !== text);
  if (recording) {
    const one = new DataTransfer();
    one.items.add(recording);
    typed("add-audio", HTMLInputElement).files = one.files;
  }
  if (text) typed("add-text", HTMLTextAreaElement).value = await text.text();
  byId("add-text").focus();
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
