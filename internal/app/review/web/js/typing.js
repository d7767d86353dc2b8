// Text that is typed but not aligned yet goes to the server, which keeps it.
// Each sending is a change from the text before, so the server can merge it
// with what Praat or another tab has changed meanwhile.

import { Conflict, getFile } from "./api.js";
import { messageOf } from "./dom.js";
import { inTurn } from "./session.js";
import { state } from "./state.js";

/**
 * @import {Passage} from "./api.js"
 * @typedef {object} Typing What the server does not have yet.
 * @property {Passage} passage Its base is the text that the server last acknowledged.
 * @property {string} [tried] A text whose answer never came. It is sent again first, since the server may have it.
 * @property {unknown} [error] Why the last sending failed.
 */

const PAUSE_MS = 300;
const RETRY_MS = 2000;

/** By file. @type {Map<string, Typing>} */
const unsent = new Map();
let timer = 0;

/** @type {(id: string, passage: Passage, mine?: boolean) => ReturnType<typeof getFile>} */
const post = (id, passage, mine) => getFile(id, { start: 0, end: 0.001 }, { action: "type", ...passage, mine });

/** @type {(id: string, typing: Typing, mine: boolean) => Promise<void>} */
async function send(id, typing, mine) {
  const { passage } = typing;
  while (passage.base !== passage.text || typing.tried !== undefined) {
    const text = (typing.tried ??= passage.text);
    const { pending, text_pending } = await post(id, { ...passage, text }, mine);
    if (state.file?.id === id) state.file = { ...state.file, pending, text_pending };
    passage.base = text;
    typing.tried = undefined;
  }
  if (unsent.get(id) === typing) unsent.delete(id);
}

async function sendAll(mine = false) {
  clearTimeout(timer);
  for (const [id, typing] of unsent) {
    await send(id, typing, mine && id === state.id).catch((error) => {
      typing.error = error;
      if (error instanceof Conflict) typing.tried = undefined;
      else sendAfter(RETRY_MS);
    });
  }
  showUnsent();
}

const showUnsent = () => (document.body.dataset.unsent = String(unsent.size > 0));

/** @param {number} milliseconds */
function sendAfter(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(() => sendAll()), milliseconds);
}

/**
 * Call it in turn. It fails only if the open file's text could not be sent, and tries the rest again.
 * @param {boolean} [mine] Whether the text wins where the same words were changed elsewhere.
 */
export async function sendTyping(mine) {
  await sendAll(mine);
  const error = unsent.get(state.id)?.error;
  if (error) throw error;
}

/** Notes that a passage's text has become another. @type {(id: string, was: Passage, text: string) => void} */
export function keepTyping(id, { tier, at, to, text: base }, text) {
  const typing = unsent.get(id) ?? { passage: { tier, at, to, base, text } };
  typing.passage.text = text;
  unsent.set(id, typing);
  showUnsent();
  sendAfter(PAUSE_MS);
}

export function dropTyping() {
  unsent.delete(state.id);
  showUnsent();
}

/** Why the open file's text is not kept yet, if sending it failed. */
export function sendingError() {
  const error = unsent.get(state.id)?.error;
  return error ? { message: messageOf(error), isClash: error instanceof Conflict } : undefined;
}

/** The open file's pending text, if it has one. */
export const pendingText = () => unsent.get(state.id)?.passage ?? state.file?.pending;

addEventListener("pagehide", () => unsent.forEach(({ passage }, id) => post(id, passage)));
addEventListener("beforeunload", (event) => unsent.size > 0 && event.preventDefault());
