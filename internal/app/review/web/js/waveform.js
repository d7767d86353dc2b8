// The waveform, drawn by wavesurfer.js. It is given only what is in view.

import WaveSurfer from "../vendor/wavesurfer.esm.js";
import { byId } from "./dom.js";
import { heldSound } from "./sound.js";
import { changed, onChange, state, viewSeconds } from "./state.js";

/** @import {Sound} from "./sound.js" */

const container = byId("wave");
const surfer = WaveSurfer.create({
  container,
  height: "auto",
  interact: false,
  cursorWidth: 0,
  hideScrollbar: true,
  cspNonce: document.querySelector("script")?.nonce,
});

/**
 * Returns each column's reach above and below zero, scaled to the loudest in
 * view. wavesurfer.js draws them as the two halves, so single periods show
 * their true shape and their zero crossings.
 * @type {(sound: Sound, columns: number) => Float32Array[]}
 */
function outline({ samples, rate, start }, columns) {
  const [above, below] = [new Float32Array(columns), new Float32Array(columns)];
  const first = (state.view.start - start) * rate;
  const step = (viewSeconds() * rate) / columns;
  let peak = 0.003;
  for (let column = 0; column < columns; column++) {
    const from = first + column * step;
    const whole = Math.floor(from);
    const between = (samples[whole] ?? 0) * (1 + whole - from) + (samples[whole + 1] ?? 0) * (from - whole);
    let [high, low] = [between, between];
    for (let i = Math.max(0, whole + 1); i < Math.min(from + step, samples.length); i++) {
      high = Math.max(high, samples[i]);
      low = Math.min(low, samples[i]);
    }
    above[column] = Math.max(0, high);
    below[column] = Math.max(0, -low);
    peak = Math.max(peak, high, -low);
  }
  return [above, below].map((half) => half.map((value) => (0.95 * value) / peak));
}

/** @type {unknown[]} */
let drawn = [];
onChange(() => {
  const sound = heldSound();
  const columns = Math.round(container.clientWidth * devicePixelRatio);
  const waveColor = getComputedStyle(container).color;
  const wanted = [sound, state.view, columns, waveColor];
  if (columns === 0 || wanted.every((value, i) => value === drawn[i])) return;
  if (waveColor !== drawn[3]) surfer.setOptions({ waveColor, progressColor: waveColor });
  drawn = wanted;
  surfer.load("", sound ? outline(sound, columns) : [[0]], viewSeconds());
});
new ResizeObserver(changed).observe(container);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed);
