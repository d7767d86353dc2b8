// What the editor shows. Whoever changes it calls changed(), and each part redraws itself.

import { clamp } from "./dom.js";

/** @import {FileWindow, Span, Stretch} from "./api.js" */

export const MAX_VIEW_SECONDS = 60;
const MIN_VIEW_SECONDS = 0.02;
/** Times closer than this are one boundary. */
export const SAME = 1e-5;

export const state = {
  id: "",
  /** The intervals of `loaded`. @type {FileWindow | null} */
  file: null,
  /** @type {Stretch} */
  loaded: { start: 0, end: 0 },
  /** @type {Stretch} */
  view: { start: 0, end: 1 },
  /** The tier of the selected interval. */
  tier: 0,
  /** A time in the selected interval, whose start is the active boundary. @type {number | null} */
  at: null,
  /** A stretch of sound that was dragged over or, with no length, clicked. @type {Stretch | null} */
  range: null,
  /** Where the active boundary is being taken. @type {number | null} */
  dragged: null,
  /** Where the boundaries that the last edit moved had been. @type {number[]} */
  ghosts: [],
};

/** @type {(() => void)[]} */
const listeners = [];
let frame = 0;

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

export function redraw() {
  cancelAnimationFrame(frame);
  frame = 0;
  for (const listener of listeners) listener();
}

export function changed() {
  frame ||= requestAnimationFrame(redraw);
}

export const viewSeconds = () => state.view.end - state.view.start;

/** @type {(start: number, seconds: number) => void} */
export function setView(start, seconds) {
  const duration = state.file?.duration ?? 0;
  const shown = Math.min(clamp(seconds, MIN_VIEW_SECONDS, MAX_VIEW_SECONDS), duration);
  const from = clamp(start, 0, duration - shown);
  if (shown > 0) state.view = { start: from, end: Math.min(from + shown, duration) };
  changed();
}

/** Zooms, keeping a time where it is on the screen. @type {(factor: number, time: number) => void} */
export function zoom(factor, time) {
  const seconds = clamp(viewSeconds() * factor, MIN_VIEW_SECONDS, MAX_VIEW_SECONDS);
  setView(time - ((time - state.view.start) * seconds) / viewSeconds(), seconds);
}

/** @type {(time: number) => boolean} */
export const isInView = (time) => time >= state.view.start && time <= state.view.end;

/** Scrolls only if a time is off the screen or near its edge. @param {number} time */
export function reveal(time) {
  const share = shareOf(time);
  if (share < 0.05 || share > 0.9) setView(time - viewSeconds() / 2, viewSeconds());
}

/** @type {(time: number) => number} */
export const shareOf = (time) => (time - state.view.start) / viewSeconds();

/** The view with as much again on each side, up to 30 s, so that scrolling seldom waits. @returns {Stretch} */
export function surroundings() {
  const duration = state.file?.duration ?? 0;
  if (duration <= MAX_VIEW_SECONDS) return { start: 0, end: MAX_VIEW_SECONDS };
  const margin = clamp(viewSeconds(), 5, 29);
  return { start: Math.max(0, state.view.start - margin), end: Math.min(duration, state.view.end + margin) };
}

/** @type {(outer: Stretch, inner: Stretch) => boolean} */
export const covers = (outer, inner) => outer.start <= inner.start + SAME && outer.end >= inner.end - SAME;

export const spansOf = (tier = state.tier) => state.file?.tiers[tier]?.intervals ?? [];

export function isEditable(tier = state.tier) {
  const kind = state.file?.tiers[tier]?.kind;
  return kind === "phones" || kind === "words";
}

/** @type {(spans: Span[], time: number) => Span | undefined} */
export const spanAt = (spans, time) => spans.find((span) => span.start <= time + SAME && time + SAME < span.end);

export const selected = () => (state.at === null ? undefined : spanAt(spansOf(), state.at));

/**
 * The tier of the same speaker that is of a kind, or -1. A tier that is no one's goes with the first speaker.
 * @type {(kind: "phones" | "words", tier?: number) => number}
 */
export function partner(kind, tier = state.tier) {
  const tiers = state.file?.tiers ?? [];
  if (tiers[tier]?.kind === kind) return tier;
  const own = tiers.findIndex((other) => other.kind === kind && other.speaker === tiers[tier]?.speaker);
  return own >= 0 || isEditable(tier) ? own : tiers.findIndex((other) => other.kind === kind);
}

/** @type {(tier: number, at: number | null) => void} */
export function select(tier, at) {
  Object.assign(state, { tier, at, range: null });
  changed();
}

/** @type {(span: Span) => "pinned" | "unknown" | "doubtful" | "unsure" | "sure"} */
export function levelOf({ pinned, confidence }) {
  if (pinned) return "pinned";
  if (!confidence) return "unknown";
  if (confidence < 0.5) return "doubtful";
  return confidence < 0.8 ? "unsure" : "sure";
}

/** Whether a word or phone, or a file's worst word, was more likely not said than said. @type {(rated: {fit?: number}) => boolean} */
export const fitsPoorly = ({ fit }) => fit !== undefined && fit < 0.5;

/** @type {(span: Span) => boolean} */
export const isPause = (span) => ["", "sil", "sp", "pau", "h#"].includes(span.label.trim().toLowerCase());
