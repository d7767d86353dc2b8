// The list of files, which also notices what changes on disk.

import { linkTo, linkedFile, linkedView } from "./address.js";
import { getFiles } from "./api.js";
import { byId, coalesced, counted, focusEditor, make, messageOf, percent, say, typed } from "./dom.js";
import { isBusy, openFile, refresh, wantedFile } from "./session.js";
import { stop } from "./sound.js";
import { fitsPoorly, onChange, state } from "./state.js";
import { length } from "./time.js";

/** @import {Summary} from "./api.js" */

const PAGE = 200;
/** How often the list is fetched while files wait, and otherwise. */
const BUSY_POLL_MS = 700;
const POLL_MS = 2000;
const filter = typed("filter", HTMLInputElement);
const kind = typed("kind", HTMLSelectElement);

/** @type {Record<string, (file: Summary) => boolean>} */
const kinds = {
  all: () => true,
  unchecked: (file) => !file.checked,
  checked: (file) => file.checked,
  unsaved: (file) => file.unsaved || file.text_pending,
  poor: fitsPoorly,
  failed: (file) => file.state === "failed",
};

/** @type {Summary[]} */
let files = [];
let limit = PAGE;
let timer = 0;
/** The server's order is taken until no file waits. Then the list stays put while the user works down it. */
let sorting = true;

/** The files as last heard of. */
export const allFiles = () => files;

/** The open file stays among its kind, so that J still leads on from it once it is checked. */
function matching() {
  const words = filter.value.toLowerCase().split(/\s+/);
  return files.filter((file) => words.every((word) => file.id.toLowerCase().includes(word)) && (kinds[kind.value](file) || file.id === wantedFile()));
}

/** @param {Summary} file */
function describe(file) {
  const notes = [];
  if (file.unsaved) notes.push(file.conflict ? "changed on disk too" : "not saved");
  if (file.text_pending) notes.push("text pending");
  if (file.transcript_changed) notes.push("transcript changed");
  if (fitsPoorly(file) && !file.checked) notes.push(`“${file.worst_word}”?`);
  if (file.state === "failed") notes.push(file.error ?? "");
  else if (file.state === "waiting") notes.push("waiting for the aligner…");
  else notes.push(length(file.duration), file.checked ? "checked" : `${file.doubtful} doubtful`);
  return notes.join(" · ");
}

/** @param {Summary} file */
function drawFile(file) {
  let score = make("span", `score ${file.confidence < 0.5 ? "doubtful" : ""}`, file.state === "ready" ? percent(file.confidence) : "");
  if (file.state === "failed" || file.conflict) score = make("span", "score doubtful", "!");
  else if (file.checked) score = make("span", "score checked", "✓");
  const link = make("a", "", make("span", "id", file.id), score, make("small", "", describe(file)));
  link.href = linkTo(file.id);
  link.title = file.id;
  if (file.id === state.id) link.ariaCurrent = "page";
  return make("li", "", link);
}

function draw() {
  const shown = matching();
  limit = Math.max(limit, shown.findIndex(({ id }) => id === state.id) + 1);
  const waiting = files.filter((file) => file.state === "waiting").length;
  const tally = waiting ? `${waiting} to align` : "worst first";
  byId("tally").textContent = `${files.filter(kinds.checked).length} of ${files.length} checked · ${tally}`;
  // A line that is as it was stays, so that a click or the focus on it is not lost.
  const list = byId("list");
  const focused = document.activeElement?.closest("#list a")?.getAttribute("href");
  const lines = shown.slice(0, limit).map(drawFile);
  lines.forEach((line, i) => {
    if (!list.children[i]) list.append(line);
    else if (!list.children[i].isEqualNode(line)) list.children[i].replaceWith(line);
  });
  while (list.children.length > lines.length) list.lastElementChild?.remove();
  for (const link of list.querySelectorAll("a")) if (link.getAttribute("href") === focused) link.focus({ preventScroll: true });
  byId("more").hidden = shown.length <= limit;
  byId("more").textContent = `Show more of ${counted(shown.length, "file")}`;
  byId("empty").hidden = files.length > 0 || state.file !== null;
  byId("no-match").hidden = shown.length > 0 || files.length === 0;
  byId("gone").hidden = !state.file || files.some(({ id }) => id === state.id);
  typed("download-open", HTMLButtonElement).disabled = files.length === 0;
}

/** @type {(file: Summary) => string} */
const gist = (file) => JSON.stringify([
  file.state, file.error, file.language, file.revision, file.confidence, file.checked, file.unsaved, file.conflict, file.text_pending, file.transcript_changed,
]);

/** @param {Summary[]} listed */
function takeList(listed) {
  const places = new Map(files.map(({ id }, i) => [id, i]));
  /** @param {Summary} file */
  const placeOf = ({ id }) => places.get(id) ?? places.size;
  const [was, now] = [files, listed].map((list) => list.find(({ id }) => id === state.id));
  files = sorting ? listed : listed.toSorted((a, b) => placeOf(a) - placeOf(b));
  const waiting = files.some((file) => file.state === "waiting");
  sorting &&= waiting;
  // The first file to open is the worst, if that is soon known.
  const first = files.find((file) => file.state === "ready") ?? files[0];
  if (!linkedFile() && first && (!waiting || performance.now() > 2 * BUSY_POLL_MS)) goToFile(first.id, "replaceState");

  const open = state.file;
  if (open && now && (open.state === "waiting" || gist(open) !== gist(now))) refresh();
  else if (!open && now && was?.state !== now.state && !isBusy()) followLink();
  // This list may be older than the open file's last edit.
  files = files.map((file) => (file.id === open?.id ? open : file));
  return waiting;
}

const poll = coalesced(async () => {
  clearTimeout(timer);
  let waiting = false;
  try {
    const { id } = state;
    const answer = await getFiles();
    // It may lack the last edits to a file that was left meanwhile.
    if (id && id !== state.id) return void poll();
    byId("offline").textContent = "";
    byId("folder").textContent = answer.folder;
    byId("model").textContent = [answer.model, ...answer.options].join(" · ");
    waiting = takeList(answer.files);
    draw();
  } catch (error) {
    byId("offline").textContent = messageOf(error);
  }
  if (!document.hidden) timer = setTimeout(poll, (waiting ? BUSY_POLL_MS : POLL_MS) + files.length / 5);
});

/** Fetches the list, and sorts it anew. */
export function reloadFiles() {
  sorting = true;
  return poll();
}

/**
 * The file takes its turn at once, so that the next key is for it: "hashchange" would come too late.
 * @param {string} id
 * @param {"pushState" | "replaceState"} [how]
 */
export function goToFile(id, how = "pushState") {
  history[how](null, "", linkTo(id));
  return followLink();
}

/** @param {-1 | 1} step */
export function stepFile(step) {
  const shown = matching();
  const next = shown[shown.findIndex(({ id }) => id === wantedFile()) + step];
  if (next) goToFile(next.id);
  else say(`This is the ${step > 0 ? "last" : "first"} file.`);
}

/** @param {boolean} listing */
function showList(listing) {
  document.body.classList.toggle("listing", listing);
  byId("show-files").ariaExpanded = String(listing);
}

/** @param {string} id */
function leaveList(id) {
  showList(false);
  focusEditor();
  goToFile(id);
}

export function focusFilter() {
  showList(true);
  filter.focus();
  filter.select();
}

async function followLink() {
  const id = linkedFile();
  if (!id) return;
  stop();
  await openFile(id, linkedView());
  draw();
  document.querySelector("#list [aria-current]")?.scrollIntoView({ block: "nearest" });
}

let drawnFile = state.file;
onChange(() => {
  const open = state.file;
  if (!open || open === drawnFile) return;
  drawnFile = open;
  files = files.map((file) => (file.id === open.id ? open : file));
  if (open.state === "waiting") {
    clearTimeout(timer);
    timer = setTimeout(poll, BUSY_POLL_MS);
  }
  draw();
});
addEventListener("hashchange", followLink);
document.addEventListener("visibilitychange", () => document.hidden || poll());
filter.addEventListener("input", draw);
kind.addEventListener("change", draw);
filter.addEventListener("keydown", (event) => {
  const first = matching().at(0);
  if (event.key !== "Enter" || !first) return;
  event.preventDefault();
  leaveList(first.id);
});
byId("list").addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  leaveList(link.title);
});
byId("show-all").addEventListener("click", () => {
  filter.value = "";
  kind.value = "all";
  draw();
});
byId("show-files").addEventListener("click", () => showList(!document.body.classList.contains("listing")));
byId("more").addEventListener("click", () => {
  limit += 5 * PAGE;
  draw();
});

export function start() {
  poll();
  followLink();
}
