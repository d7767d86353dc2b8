// The tiers, and the boundaries drawn over the sound.

import { byId, clamp, make } from "./dom.js";
import { SAME, fitsPoorly, isEditable, isPause, levelOf, onChange, partner, selected, shareOf, spansOf, state, viewSeconds } from "./state.js";
import { clock } from "./time.js";

/** @import {Span, Stretch, Tier} from "./api.js" */

const WORST_FIRST = ["doubtful", "unsure", "sure", "pinned", "unknown"];
/** More tiers than this are drawn low, to leave room for the sound. */
const ROOMY_TIERS = 5;

/** @type {(element: HTMLElement, start: number, end?: number) => HTMLElement} */
function place(element, start, end) {
  if (end === undefined) {
    element.style.left = `${100 * shareOf(start)}%`;
    return element;
  }
  // Cut to the view, so that a long interval's label stays in sight.
  const [left, right] = [clamp(shareOf(start), 0, 1), clamp(shareOf(end), 0, 1)];
  element.style.left = `${100 * left}%`;
  element.style.width = `${100 * (right - left)}%`;
  return element;
}

/** @type {(stretch: Stretch) => boolean} */
const inView = ({ start, end }) => end >= state.view.start && start <= state.view.end;

/** @type {(time: number) => boolean} */
const isActive = (time) => Math.abs(time - (selected()?.start ?? -1)) < SAME;

/** A boundary's time, with the drag that is under way. @type {(tier: number, time: number) => number} */
const shownAt = (tier, time) =>
  state.dragged !== null && isEditable(tier) && partner("phones", tier) === partner("phones") && isActive(time) ? state.dragged : time;

/** An interval takes the colour of the worst boundary in it or at its edges. @type {(span: Span, phones: Span[]) => string} */
function tintOf(span, phones) {
  if (isPause(span)) return "";
  const levels = phones.filter(({ start }) => start > span.start - SAME && start < span.end + SAME).map(levelOf);
  return WORST_FIRST.find((level) => levels.some((other) => other === level)) ?? "unknown";
}

/** @type {(tier: Tier, index: number, width: number) => HTMLElement} */
function drawTier(tier, index, width) {
  const row = make("div", `tier ${tier.kind}`);
  row.dataset.tier = String(index);
  const phones = isEditable(index) ? spansOf(partner("phones", index)).filter(inView) : [];
  const chosen = index === state.tier ? selected() : undefined;
  for (const span of tier.intervals.filter(inView)) {
    const [start, end] = [shownAt(index, span.start), shownAt(index, span.end)];
    const cell = make("div", `cell ${tier.kind === "points" ? "" : tintOf(span, phones)}`, span.label);
    const pixelsPerLetter = (((end - start) / viewSeconds()) * width) / span.label.length;
    cell.classList.toggle("tight", isEditable(index) && pixelsPerLetter < 9.5);
    cell.classList.toggle("crowded", isEditable(index) && pixelsPerLetter < 4);
    cell.classList.toggle("active", span === chosen);
    cell.classList.toggle("poor", fitsPoorly(span));
    cell.title = span.label;
    row.append(place(cell, start, end));
    if (start <= 0) continue;
    const edge = make("div", `edge ${start === span.start ? levelOf(span) : "pinned"}`);
    edge.classList.toggle("active", span === chosen);
    edge.dataset.time = String(span.start);
    row.append(place(edge, start));
  }
  return row;
}

/** @param {number} width */
function drawMarks(width) {
  const tier = partner("phones");
  const phones = spansOf(tier).filter((phone) => phone.start > 0 && inView(phone));
  // Where lines would hide the sound, only those that want a look are drawn.
  const dense = phones.length > width / 12;
  const lines = phones
    .filter((phone) => !dense || isActive(phone.start) || ["doubtful", "pinned"].includes(levelOf(phone)))
    .map((phone) => {
      const time = shownAt(tier, phone.start);
      return place(make("div", `line ${time === phone.start ? levelOf(phone) : "pinned"} ${isActive(phone.start) ? "active" : ""}`), time);
    });
  byId("lines").replaceChildren(...lines, ...state.ghosts.map((time) => place(make("div", "line ghost"), time)));

  const band = state.range ?? selected();
  byId("band").hidden = !band;
  if (band) place(byId("band"), shownAt(state.tier, band.start), band.end);
  byId("cursor").hidden = !state.range;
  if (state.range) place(byId("cursor"), state.range.start);
}

/** @param {number} width */
function drawRuler(width) {
  const least = (viewSeconds() * (state.view.end < 60 ? 80 : 100)) / width;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + SAME));
  const ticks = [];
  for (let n = Math.ceil(state.view.start / step); n * step < state.view.end - least / 2; n++) {
    ticks.push(place(make("span", "", clock(n * step, decimals)), n * step));
  }
  byId("ruler").replaceChildren(...ticks);
}

function drawOverview() {
  const { overview = [], duration = 1 } = state.file ?? {};
  const most = Math.max(...overview);
  byId("bins").replaceChildren(...overview.flatMap((count, i) => {
    if (count === 0) return [];
    const bin = make("span", "");
    Object.assign(bin.style, { left: `${(100 * i) / overview.length}%`, width: `${60 / overview.length}%`, opacity: 0.2 + (0.8 * count) / most });
    return [bin];
  }));
  Object.assign(byId("thumb").style, { left: `${(100 * state.view.start) / duration}%`, width: `${(100 * viewSeconds()) / duration}%` });
}

let shownTier = "";
/** Tiers that do not fit are scrolled to when they are selected. */
function revealTier() {
  const tier = JSON.stringify([state.id, state.tier, state.at !== null]);
  if (tier !== shownTier && state.at !== null) byId("tier-names").children[state.tier]?.scrollIntoView({ block: "nearest" });
  shownTier = tier;
}

onChange(() => {
  byId("stage").classList.toggle("many", (state.file?.tiers ?? byId("tiers").children).length > ROOMY_TIERS);
  const width = byId("tiers").clientWidth;
  if (!state.file || width === 0) return;
  const { tiers } = state.file;
  byId("tiers").replaceChildren(...tiers.map((tier, index) => drawTier(tier, index, width)));
  byId("tier-names").replaceChildren(...tiers.map((tier, index) => {
    const name = make("div", `${tier.kind} ${index === state.tier ? "active" : ""}`, tier.name);
    name.title = tier.name;
    return name;
  }));
  drawMarks(width);
  drawRuler(width);
  drawOverview();
  revealTier();
});
