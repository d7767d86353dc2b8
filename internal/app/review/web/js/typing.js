// Text that is typed but not aligned yet goes to the server, which keeps it.

import { getSheet } from "./api.js";
import { messageOf } from "./dom.js";
import { inTurn } from "./session.js";
import { state } from "./state.js";

/** @import {Passage} from "./api.js" */

const PAUSE_MS = 300;
const RETRY_MS = 2000;

/** What the server does not have yet, by file; null drops its pending text. @type {Map<string, Passage | null>} */
const unsent = new Map();
let timer = 0;
/** Why the last sending failed, by file. @type {Map<string, unknown>} */
const errors = new Map();

/** @type {(id: string, passage: Passage | null) => ReturnType<typeof getSheet>} */
const send = (id, passage) => getSheet(id, { start: 0, end: 0.001 }, passage ? { action: "type", ...passage } : { action: "discard" });

async function sendAll() {
  clearTimeout(timer);
  for (const [id, passage] of unsent) {
    try {
      const { pending, text_pending } = await send(id, passage);
      if (state.sheet?.id === id) state.sheet = { ...state.sheet, pending, text_pending };
      if (unsent.get(id) === passage) unsent.delete(id);
      errors.delete(id);
    } catch (error) {
      errors.set(id, error);
    }
  }
  document.body.dataset.unsent = String(unsent.size > 0);
  if (errors.size > 0) sendAfter(RETRY_MS);
}

/** @param {number} milliseconds */
function sendAfter(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(sendAll), milliseconds);
}

/** Call it in turn. It fails only if the open file's text could not be sent, and tries the rest again. */
export async function sendTyping() {
  await sendAll();
  if (errors.has(state.id)) throw errors.get(state.id);
}

/** @type {(id: string, passage: Passage | null) => void} */
export function keepTyping(id, passage) {
  unsent.set(id, passage);
  document.body.dataset.unsent = "true";
  sendAfter(PAUSE_MS);
}

/** Why the open file's text is not kept yet, if sending it failed. */
export const sendingError = () => (errors.has(state.id) ? messageOf(errors.get(state.id)) : "");

/** The open file's pending text, if it has one. */
export const pendingText = () => (unsent.has(state.id) ? unsent.get(state.id) : state.sheet?.pending);

addEventListener("pagehide", () => unsent.forEach((passage, id) => send(id, passage)));
addEventListener("beforeunload", (event) => unsent.size > 0 && event.preventDefault());
