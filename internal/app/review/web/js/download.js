// Taking the results away: one file or all, in any format.

import { getDownload } from "./api.js";
import { choices } from "./choices.js";
import { byId, make, messageOf, typed } from "./dom.js";
import { inTurn } from "./session.js";
import { state } from "./state.js";
import { alignTyped } from "./transcript.js";

const format = typed("download-format", HTMLSelectElement);
/** How long a browser may take to read a download. */
const KEEP_MS = 60_000;

/** @type {(text: string, isError?: boolean) => void} */
function tell(text, isError = false) {
  byId("download-message").textContent = text;
  byId("download-message").className = isError ? "error" : "faint";
}

export function showDownloads() {
  tell("");
  typed("download", HTMLDialogElement).showModal();
}

/** @param {boolean} all */
async function download(all) {
  tell("Preparing…");
  try {
    await choices;
    await alignTyped();
    const file = await getDownload(all ? { format: format.value } : { id: state.id, format: format.value });
    const link = Object.assign(make("a", ""), { href: URL.createObjectURL(file), download: file.name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
    tell(`${file.name} is among your browser's downloads.`);
  } catch (error) {
    tell(messageOf(error), true);
  }
}

byId("download-one").addEventListener("click", ({ detail }) => detail < 2 && inTurn(() => download(false)));
byId("download-all").addEventListener("click", ({ detail }) => detail < 2 && inTurn(() => download(true)));
choices.then(({ formats }) => format.replaceChildren(...formats.map((name) => new Option(name))));
