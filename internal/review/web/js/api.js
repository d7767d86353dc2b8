// The server's JSON API, and its types.

/**
 * @typedef {{label: string, start: number, end: number, confidence?: number, pinned?: boolean}} Span
 * @typedef {{name: string, kind: "phones" | "words" | "points" | "other", intervals: Span[]}} Tier
 * @typedef {{kind: string, message: string, start: number, end: number}} Warning
 * @typedef {{start: number, end: number}} Stretch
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
 *
 * @typedef {Summary & {tiers: Tier[], warnings: Warning[], text: string, overview: number[],
 *   doubt_before: number | null, doubt_after: number | null, can_undo: boolean, can_redo: boolean, note?: string}} Sheet
 *
 * @typedef {{action: string, tier?: number, at?: number, to?: number, text?: string, alone?: boolean}} Edit
 *
 * @typedef {{model: string, trained_on: number, held_out: string[], unseen_speakers: boolean, boundaries: number,
 *   tolerances_ms: number[], before: number[], after: number[]}} Outcome
 * @typedef {{state: string, stage: string, done: number, total: number, error?: string, notes?: string[], result: Outcome | null}} Learning
 */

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
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @type {(body?: object) => RequestInit | undefined} */
const posting = (body) => body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };

/** @type {() => Promise<{folder: string, files: Summary[]}>} */
export const getFiles = async () => (await call("files", {})).json();

/** @type {(form: FormData) => Promise<Summary>} */
export const addFile = async (form) => (await call("files", {}, { method: "POST", body: form })).json();

/** @type {(id: string, stretch: Stretch, edit?: Edit) => Promise<Sheet>} */
export const getSheet = async (id, stretch, edit) => (await call("file", { id, ...stretch }, posting(edit))).json();

/** @type {(id: string, stretch: Stretch) => Promise<ArrayBuffer>} */
export const getAudio = async (id, stretch) => (await call("audio", { id, ...stretch })).arrayBuffer();

/** @type {(id: string, stretch: Stretch, width: number, top: number) => Promise<Blob>} */
export const getSpectrogram = async (id, stretch, width, top) => (await call("spectrogram", { id, ...stretch, width, top })).blob();

/** @type {(request?: {action: string, foreign?: boolean}) => Promise<Learning>} */
export const getLearning = async (request) => (await call("learn", {}, posting(request))).json();
