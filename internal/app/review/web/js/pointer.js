// The mouse, pen and touch on the sound, the tiers and the overview. What they
// select is selected in turn, since keys that still wait were meant for the selection before.

import { byId, clamp, complain } from "./dom.js";
import { allowedMove, inTurn, isBusy, isOpening, move } from "./session.js";
import { play } from "./sound.js";
import { SAME, changed, isEditable, partner, select, setView, spanAt, spansOf, state, viewSeconds, zoom } from "./state.js";

const stage = byId("stage");
/** A press that travels less than this is a click. */
const CLICK_PIXELS = 2;
const SNAP_PIXELS = 3;

/** @type {(event: MouseEvent) => number} */
function shareAcross(event) {
  const { left, width } = byId("tiers").getBoundingClientRect();
  return clamp((event.clientX - left) / width, 0, 1);
}

/** @type {(event: MouseEvent) => number} */
const timeOf = (event) => state.view.start + shareAcross(event) * viewSeconds();

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const within = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

/** The boundary under the pointer, if there is one. @type {(event: PointerEvent) => {tier: number, time: number} | null} */
function boundaryUnder(event) {
  const row = within(event, ".tier");
  const tier = row ? Number(row.dataset.tier) : partner("phones");
  if (!isEditable(tier) || !(row ?? within(event, ".sound"))) return null;
  const time = timeOf(event);
  const reach = ((event.pointerType === "touch" ? 14 : 5) * viewSeconds()) / byId("tiers").clientWidth;
  const span = spanAt(spansOf(tier), time);
  if (!span) return null;
  const edge = time - span.start < span.end - time ? span.start : span.end;
  // The middle of a short interval is left for clicking on it.
  const near = Math.abs(edge - time) <= Math.min(reach, (span.end - span.start) / 3);
  return near && edge > 0 && spanAt(spansOf(tier), edge) ? { tier, time: edge } : null;
}

/**
 * Follows a press until it ends.
 * @param {PointerEvent} press
 * @param {(event: PointerEvent) => void} onDrag
 * @param {(outcome: "click" | "drag" | "cancel") => void} onEnd
 */
function follow(press, onDrag, onEnd) {
  const listening = new AbortController();
  const { signal } = listening;
  let dragging = false;
  /** @param {"click" | "drag" | "cancel"} outcome */
  const end = (outcome) => {
    listening.abort();
    onEnd(outcome);
    changed();
  };
  stage.setPointerCapture(press.pointerId);
  stage.addEventListener("pointermove", (event) => {
    dragging ||= Math.abs(event.clientX - press.clientX) >= CLICK_PIXELS;
    if (dragging) onDrag(event);
    changed();
  }, { signal });
  stage.addEventListener("pointerup", () => end(dragging ? "drag" : "click"), { signal });
  stage.addEventListener("pointercancel", () => end("cancel"), { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && end("cancel"), { signal });
}

/** A word's boundary that lies inside a phone snaps to the phones' boundaries. @type {(from: number, to: number) => number} */
function snapped(from, to) {
  /** @type {(time: number, reach: number) => number | undefined} */
  const phoneNear = (time, reach) => spansOf(partner("phones")).find(({ start }) => Math.abs(start - time) < reach)?.start;
  if (phoneNear(from, SAME) !== undefined) return to;
  return phoneNear(to, (SNAP_PIXELS * viewSeconds()) / byId("tiers").clientWidth) ?? to;
}

/** @type {(press: PointerEvent, tier: number, from: number) => void} */
function dragBoundary(press, tier, from) {
  const grip = timeOf(press) - from;
  let to = from;
  inTurn(() => select(tier, from));
  follow(press, (event) => {
    to = timeOf(event) - grip;
    if (!isBusy()) state.dragged = allowedMove(from, snapped(from, to));
  }, (outcome) => {
    inTurn(async () => {
      try {
        if (outcome === "drag") await move(from, snapped(from, to));
      } finally {
        state.dragged = null;
      }
    });
  });
}

/** @param {PointerEvent} press */
function selectSound(press) {
  const anchor = timeOf(press);
  let range = { start: anchor, end: anchor };
  inTurn(() => (state.range = range));
  follow(press, (event) => {
    range = { start: Math.min(anchor, timeOf(event)), end: Math.max(anchor, timeOf(event)) };
    if (!isBusy()) state.range = range;
  }, (outcome) => {
    inTurn(() => Object.assign(state, { at: anchor, range }));
    if (outcome === "drag") play(range).catch(complain);
  });
}

/** A click hears an interval, and a drag scrolls. @type {(press: PointerEvent, tier: number) => void} */
function pressTier(press, tier) {
  const time = timeOf(press);
  follow(press, (event) => setView(time - shareAcross(event) * viewSeconds(), viewSeconds()), (outcome) => {
    const span = spanAt(spansOf(tier), time);
    if (outcome !== "click" || !span) return;
    inTurn(() => select(tier, span.start));
    play(span).catch(complain);
  });
}

/** @param {PointerEvent} event */
const jump = (event) => setView(shareAcross(event) * (state.file?.duration ?? 0) - viewSeconds() / 2, viewSeconds());

stage.addEventListener("pointerdown", (press) => {
  if (press.button !== 0 || !press.isPrimary || isOpening()) return;
  const boundary = boundaryUnder(press);
  const row = within(press, ".tier");
  if (boundary) dragBoundary(press, boundary.tier, boundary.time);
  else if (row) pressTier(press, Number(row.dataset.tier));
  else if (within(press, ".sound")) selectSound(press);
  else if (within(press, "#overview")) {
    jump(press);
    follow(press, jump, changed);
  }
});

stage.addEventListener("pointermove", (event) => stage.classList.toggle("grabbing", state.dragged !== null || boundaryUnder(event) !== null));

stage.addEventListener("wheel", (event) => {
  // Over their names, the wheel scrolls the tiers.
  if (within(event, "#tier-names")) return;
  event.preventDefault();
  const pixels = (event.deltaX + event.deltaY) * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  if (event.ctrlKey || event.metaKey) zoom(Math.exp(clamp(pixels, -40, 40) / 120), timeOf(event));
  else setView(state.view.start + (pixels / byId("tiers").clientWidth) * viewSeconds(), viewSeconds());
}, { passive: false });
