// The list of files. The address names the open one, so reloading and Back work.

import { getFiles } from "./api.js";
import { byId, coalesced, counted, length, make, percent, say, typed } from "./dom.js";
import { openFile, refresh } from "./session.js";
import { stop } from "./sound.js";
import { onChange, state } from "./state.js";

/** @import {Summary} from "./api.js" */

const PAGE = 200;
const POLL_MS = 700;
const filter = typed("filter", HTMLInputElement);

/** @type {Summary[]} */
let files = [];
let limit = PAGE;
let timer = 0;

/** The files as last heard of. */
export const allFiles = () => files;

/** @type {(id: string) => string} */
const linkTo = (id) => `#${new URLSearchParams({ file: id })}`;
const linked = () => new URLSearchParams(location.hash.slice(1)).get("file");

const matching = () => files.filter(({ id }) => id.toLowerCase().includes(filter.value.toLowerCase()));

/** @param {Summary} file */
function describe(file) {
  if (file.state === "failed") return file.error ?? "";
  if (file.state === "waiting") return "waiting for the aligner…";
  const doubts = file.checked ? "checked" : `${file.doubtful} doubtful`;
  return [...(file.unsaved ? ["not saved"] : []), length(file.duration), doubts].join(" · ");
}

/** @param {Summary} file */
function drawFile(file) {
  let score = make("span", `score ${file.confidence < 0.5 ? "doubtful" : ""}`, file.state === "ready" ? percent(file.confidence) : "");
  if (file.checked) score = make("span", "score checked", "✓");
  else if (file.state === "failed") score = make("span", "score doubtful", "!");
  const link = make("a", "", make("span", "id", file.id), score, make("small", "", describe(file)));
  link.href = linkTo(file.id);
  link.title = file.id;
  if (file.id === state.id) link.ariaCurrent = "page";
  return make("li", "", link);
}

function draw() {
  const shown = matching();
  limit = Math.max(limit, shown.findIndex(({ id }) => id === state.id) + 1);
  const [waiting, checked] = [files.filter((file) => file.state === "waiting").length, files.filter((file) => file.checked).length];
  const tally = waiting ? `${waiting} to align` : "worst first";
  byId("tally").textContent = `${checked} of ${files.length} checked · ${tally}`;
  const focused = document.activeElement?.closest("#list a")?.getAttribute("href");
  byId("list").replaceChildren(...shown.slice(0, limit).map(drawFile));
  for (const link of byId("list").querySelectorAll("a")) if (link.getAttribute("href") === focused) link.focus();
  byId("more").hidden = shown.length <= limit;
  byId("more").textContent = `Show more of ${counted(shown.length, "file")}`;
  byId("empty").hidden = files.length > 0;
}

/** Fetches the list, which sorts it anew. Edits do not, so that it stays put while the user works down it. */
export const reloadFiles = coalesced(async () => {
  clearTimeout(timer);
  const answer = await getFiles();
  files = answer.files;
  byId("folder").textContent = answer.folder;
  const waiting = files.filter((file) => file.state === "waiting").length;
  if (waiting) timer = setTimeout(reloadFiles, POLL_MS + files.length / 5);
  // The first file to open is the worst, if that is soon known.
  const first = files.find((file) => file.state === "ready") ?? files[0];
  if (!linked() && first && (!waiting || performance.now() > 2 * POLL_MS)) location.replace(linkTo(first.id));
  if (state.sheet?.state === "waiting") refresh();
  draw();
});

/** @param {string} id */
export const goToFile = (id) => (location.hash = linkTo(id));

/** @param {-1 | 1} step */
export function stepFile(step) {
  const shown = matching();
  const next = shown[shown.findIndex(({ id }) => id === (linked() ?? "")) + step];
  if (next) goToFile(next.id);
  else say(`This is the ${step > 0 ? "last" : "first"} file.`);
}

/** @param {boolean} listing */
function showList(listing) {
  document.body.classList.toggle("listing", listing);
  byId("show-files").ariaExpanded = String(listing);
}

async function followLink() {
  const id = linked();
  if (!id) return;
  stop();
  await openFile(id);
  draw();
  document.querySelector("#list [aria-current]")?.scrollIntoView({ block: "nearest" });
}

let drawnSheet = state.sheet;
onChange(() => {
  const { sheet } = state;
  if (!sheet || sheet === drawnSheet) return;
  drawnSheet = sheet;
  files = files.map((file) => (file.id === sheet.id ? sheet : file));
  if (sheet.state === "waiting") {
    clearTimeout(timer);
    timer = setTimeout(reloadFiles, POLL_MS);
  }
  draw();
});
addEventListener("hashchange", followLink);
filter.addEventListener("input", draw);
byId("list").addEventListener("click", () => showList(false));
byId("show-files").addEventListener("click", () => showList(!document.body.classList.contains("listing")));
byId("more").addEventListener("click", () => {
  limit += 5 * PAGE;
  draw();
});

export function start() {
  reloadFiles();
  followLink();
}
