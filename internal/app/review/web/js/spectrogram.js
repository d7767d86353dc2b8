// The spectrogram, which the server draws for the view. Until the next one
// arrives, the last is stretched to where it now belongs.

import { getSpectrogram } from "./api.js";
import { byId, coalesced, make, typed } from "./dom.js";
import { heldSound } from "./sound.js";
import { changed, onChange, shareOf, state } from "./state.js";

/** @import {Stretch} from "./api.js" */

const MAX_COLUMNS = 2400;
const canvas = typed("spectrogram", HTMLCanvasElement);
const topChoice = typed("top-hz", HTMLSelectElement);

/** @type {Stretch & {id: string, picture: ImageBitmap} | null} */
let shown = null;
let requested = "";

const topHz = () => Math.min(Number(topChoice.value), (heldSound()?.rate ?? Infinity) / 2);

const fetchPicture = coalesced(async () => {
  const { id, view } = state;
  const columns = Math.min(MAX_COLUMNS, canvas.width);
  const key = JSON.stringify([id, view, columns, topChoice.value]);
  if (!state.file || columns === 0 || key === requested) return;
  requested = key;
  const picture = await createImageBitmap(await getSpectrogram(id, view, columns, Number(topChoice.value)));
  shown?.picture.close();
  shown = { id, ...view, picture };
  paint();
});

/** @type {unknown[]} */
let painted = [];

function paint() {
  const wanted = [shown, state.id, state.view, canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  if (wanted.every((value, i) => value === painted[i])) return;
  painted = wanted;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  canvas.dataset.file = shown?.id;
  if (!context || shown?.id !== state.id) return;
  const [left, right] = [shareOf(shown.start), shareOf(shown.end)];
  context.drawImage(shown.picture, left * canvas.width, 0, (right - left) * canvas.width, canvas.height);
}

function drawScale() {
  const top = topHz();
  const step = top > 6000 ? 2000 : 1000;
  const labels = [];
  for (let hz = step; hz < top; hz += step) {
    const label = make("span", "", `${hz / 1000} kHz`);
    label.style.bottom = `${(100 * hz) / top}%`;
    labels.push(label);
  }
  byId("hertz").replaceChildren(...labels);
}

onChange(() => {
  paint();
  drawScale();
  fetchPicture();
});
topChoice.addEventListener("change", changed);
