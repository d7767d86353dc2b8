// The server's JSON API, and its types.

/**
 * @typedef {{label: string, start: number, end: number, confidence?: number, pinned?: boolean, sound?: string,
 *   fit?: number, heard?: string}} Span
 * @typedef {{text: string, start: number, end: number}} Token A piece of the transcript as typed, with the space after it.
 * @typedef {{name: string, kind: "phones" | "words" | "points" | "other", speaker?: string, intervals: Span[], tokens?: Token[]}} Tier
 * @typedef {{kind: string, message: string, start: number, end: number}} Warning
 * @typedef {{start: number, end: number}} Stretch
 * @typedef {{tier: number, at: number, to: number, text: string, base?: string, clash?: string}} Passage
 *
 * @typedef {object} Summary
 * @property {string} id
 * @property {"waiting" | "ready" | "failed"} state
 * @property {string} [error]
 * @property {number} duration
 * @property {number} confidence
 * @property {number} doubtful
 * @property {boolean} checked
 * @property {boolean} unsaved
 * @property {boolean} foreign
 * @property {boolean} conflict
 * @property {boolean} text_pending
 * @property {boolean} [transcript_changed]
 * @property {string} [language]
 * @property {string} revision
 * @property {string} [worst_word]
 * @property {number} [fit]
 *
 * @typedef {Summary & {tiers: Tier[], warnings: Warning[], text: string, overview: number[],
 *   doubt_before: number | null, doubt_after: number | null, can_undo: boolean, can_redo: boolean,
 *   path: string, eaf?: string, pending?: Passage, displaced?: string, note?: string, kept?: string, changed?: {tier: number, at: number}}} FileWindow
 *
 * @typedef {{action: string, tier?: number, at?: number, to?: number, text?: string, base?: string, mine?: boolean, alone?: boolean,
 *   revision?: string}} Edit
 *
 * @typedef {{model: string, from: string, trained_on: number, held_out: string[], unseen_speakers: boolean, boundaries: number,
 *   tolerances_ms: number[], before: number[], after: number[]}} Outcome
 * @typedef {{state: string, stopped?: string, stage: string, done: number, total: number, written: number, error?: string, notes?: string[],
 *   skipped?: Record<string, number>, result: Outcome | null, model: string, models: {name: string, result: Outcome | null}[], realign_with: string}} Learning
 * @typedef {{action: string, foreign?: boolean, model?: string}} Order
 * @typedef {{languages: Record<string, string>, formats: string[], transcripts: string[]}} Choices
 */

/** A refusal because the file is not as the page shows it. */
export class Conflict extends Error {}

/** A refusal of a text whose encoding has to be named. */
export class UnknownEncoding extends Error {}

/** The most that a request may hold if it is to outlive the page. */
const KEEPALIVE_CHARACTERS = 15000;

// The token is shared among this address's tabs, so that opening a restarted server's address revives them all.
const stored = () => localStorage.getItem("token");
let token = new URLSearchParams(location.search).get("token") ?? stored() ?? "";

/**
 * @param {string} route
 * @param {Record<string, string | number>} query
 * @param {RequestInit} [init]
 * @returns {Promise<Response>}
 */
async function call(route, query, init) {
  const search = new URLSearchParams(Object.entries({ ...query, token }).map(([name, value]) => [name, String(value)]));
  const response = await fetch(`api/${route}?${search}`, init).catch(() => {
    throw new Error("The server does not answer. Is taualign review still running?");
  });
  if (response.status === 401 && (stored() ?? token) !== search.get("token")) {
    token = stored() ?? token;
    return call(route, query, init);
  }
  if (response.status !== 401 && stored() !== token) localStorage.setItem("token", token);
  if (response.ok) return response;
  const { error, field } = await response.json();
  if (field === "encoding") throw new UnknownEncoding(error);
  throw new (response.status === 409 ? Conflict : Error)(error);
}

/** @type {(request?: object) => RequestInit | undefined} */
function posting(request) {
  if (!request) return undefined;
  const body = JSON.stringify(request);
  return { method: "POST", headers: { "Content-Type": "application/json" }, body, keepalive: body.length < KEEPALIVE_CHARACTERS };
}

/** @type {() => Promise<{folder: string, model: string, options: string[], files: Summary[]}>} */
export const getFiles = async () => (await call("files", {})).json();

/** @type {() => Promise<Choices>} */
export const getChoices = async () => (await call("choices", {})).json();

/** @type {(form: FormData) => Promise<Summary & {isNew: boolean}>} */
export async function addFile(form) {
  const response = await call("files", {}, { method: "POST", body: form });
  return { ...(await response.json()), isNew: response.status === 201 };
}

/** One file's alignment or, without an id, a zip of all. @type {(query: Record<string, string>) => Promise<File>} */
export async function getDownload(query) {
  const response = await call("download", query);
  const name = response.headers.get("Content-Disposition")?.split("UTF-8''")[1] ?? "";
  return new File([await response.blob()], decodeURIComponent(name));
}

/** @type {(id: string, stretch: Stretch, edit?: Edit) => Promise<FileWindow>} */
export const getFile = async (id, stretch, edit) => (await call("file", { id, ...stretch }, posting(edit))).json();

/** @type {(id: string, stretch: Stretch) => Promise<ArrayBuffer>} */
export const getAudio = async (id, stretch) => (await call("audio", { id, ...stretch })).arrayBuffer();

/** @type {(id: string, stretch: Stretch, width: number, top: number) => Promise<Blob>} */
export const getSpectrogram = async (id, stretch, width, top) => (await call("spectrogram", { id, ...stretch, width, top })).blob();

/** @type {(order?: Order) => Promise<Learning>} */
export const getLearning = async (order) => (await call("learn", {}, posting(order))).json();
