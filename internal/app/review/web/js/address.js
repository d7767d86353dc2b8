// The address names the open file and the view, so that reloading and Back keep the place.

import { onChange, state } from "./state.js";

/** @import {Stretch} from "./api.js" */

/** Browsers limit how often an address may be replaced. */
const SETTLE_MS = 250;

const fields = () => new URLSearchParams(location.hash.slice(1));

/** @type {(id: string) => string} */
export const linkTo = (id) => `#${new URLSearchParams({ file: id })}`;

export const linkedFile = () => fields().get("file");

/** @returns {Stretch | undefined} */
export function linkedView() {
  const [start, end] = ["start", "end"].map((name) => Number(fields().get(name) ?? NaN));
  return end > start ? { start, end } : undefined;
}

/** Where a file was left in this tab. @type {(id: string) => Stretch | undefined} */
export const lastView = (id) => JSON.parse(sessionStorage.getItem(linkTo(id)) ?? "null") ?? undefined;

export function rememberView() {
  if (state.file) sessionStorage.setItem(linkTo(state.id), JSON.stringify(state.view));
}

let timer = 0;
onChange(() => {
  timer ||= setTimeout(() => {
    timer = 0;
    const { file, id, view } = state;
    if (!file || linkedFile() !== id) return;
    const address = `${linkTo(id)}&start=${view.start.toFixed(3)}&end=${view.end.toFixed(3)}`;
    if (address !== location.hash) history.replaceState(null, "", address);
  }, SETTLE_MS);
});
