// The server's JSON API, and its types.

/**
 * @typedef {{label: string, start: number, end: number, confidence?: number, pinned?: boolean, sound?: string,
 *   fit?: number, heard?: string}} Span
 * @typedef {{name: string, kind: "phones" | "words" | "points" | "other", intervals: Span[]}} Tier
 * @typedef {{kind: string, message: string, start: number, end: number}} Warning
 * @typedef {{start: number, end: number}} Stretch
 * @typedef {{tier: number, at: number, to: number, text: string}} Passage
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
 * @property {string} revision
 * @property {string} [worst_word]
 * @property {number} [fit]
 *
 * @typedef {Summary & {tiers: Tier[], warnings: Warning[], text: string, overview: number[],
 *   doubt_before: number | null, doubt_after: number | null, can_undo: boolean, can_redo: boolean,
 *   language?: string, pending?: Passage, displaced?: string, note?: string, kept?: string, changed?: {tier: number, at: number}}} Sheet
 *
 * @typedef {{action: string, tier?: number, at?: number, to?: number, text?: string, alone?: boolean, revision?: string}} Edit
 *
 * @typedef {{model: string, from: string, trained_on: number, held_out: string[], unseen_speakers: boolean, boundaries: number,
 *   tolerances_ms: number[], before: number[], after: number[]}} Outcome
 * @typedef {{state: string, stopped?: string, stage: string, done: number, total: number, written: number, error?: string, notes?: string[],
 *   result: Outcome | null, model: string, models: {name: string, result: Outcome | null}[], realign_with: string}} Learning
 * @typedef {{action: string, foreign?: boolean, model?: string}} Order
 */

/** A refusal because the file is not as the page shows it. */
export class Conflict extends Error {}

/** The most that a request may hold if it is to outlive the page. */
const KEEPALIVE_CHARACTERS = 15000;

/**
 * @param {string} route
 * @param {Record<string, string | number>} query
 * @param {RequestInit} [init]
 */
async function call(route, query, init) {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const response = await fetch(`api/${route}?${search}`, init).catch(() => {
    throw new Error("The server does not answer. Is taualign review still running?");
  });
  if (!response.ok) throw new (response.status === 409 ? Conflict : Error)((await response.json()).error);
  return response;
}

/** @type {(request?: object) => RequestInit | undefined} */
function posting(request) {
  if (!request) return undefined;
  const body = JSON.stringify(request);
  return { method: "POST", headers: { "Content-Type": "application/json" }, body, keepalive: body.length < KEEPALIVE_CHARACTERS };
}

/** @type {() => Promise<{folder: string, model: string, options: string[], files: Summary[]}>} */
export const getFiles = async () => (await call("files", {})).json();

/** @type {(form: FormData) => Promise<Summary>} */
export const addFile = async (form) => (await call("files", {}, { method: "POST", body: form })).json();

/** @type {(id: string, stretch: Stretch, edit?: Edit) => Promise<Sheet>} */
export const getSheet = async (id, stretch, edit) => (await call("file", { id, ...stretch }, posting(edit))).json();

/** @type {(id: string, stretch: Stretch) => Promise<ArrayBuffer>} */
export const getAudio = async (id, stretch) => (await call("audio", { id, ...stretch })).arrayBuffer();

/** @type {(id: string, stretch: Stretch, width: number, top: number) => Promise<Blob>} */
export const getSpectrogram = async (id, stretch, width, top) => (await call("spectrogram", { id, ...stretch, width, top })).blob();

/** @type {(order?: Order) => Promise<Learning>} */
export const getLearning = async (order) => (await call("learn", {}, posting(order))).json();
