// The audio around the view, and playing stretches of it to the sample.

import { getAudio } from "./api.js";
import { byId, coalesced } from "./dom.js";
import { MAX_VIEW_SECONDS, changed, covers, onChange, shareOf, state, surroundings } from "./state.js";

/**
 * @import {Stretch} from "./api.js"
 * @typedef {Stretch & {id: string, rate: number, samples: Float32Array<ArrayBuffer>}} Sound
 */

const WAV_HEADER_BYTES = 44;
const WAV_RATE_OFFSET = 24;

/** @type {Sound | null} */
let held = null;

/** The open file's audio, as far as it has arrived. */
export const heldSound = () => (held?.id === state.id ? held : null);

/** Whole seconds begin at a sample, whatever the rate. @type {(id: string, wanted: Stretch) => Promise<Sound>} */
async function fetchSound(id, { start, end }) {
  const stretch = { start: Math.floor(start), end: Math.ceil(end) };
  const wav = await getAudio(id, stretch);
  const pcm = new Int16Array(wav, WAV_HEADER_BYTES);
  const samples = new Float32Array(pcm.length);
  for (let i = 0; i < pcm.length; i++) samples[i] = pcm[i] / 32768;
  return { id, ...stretch, samples, rate: new DataView(wav).getUint32(WAV_RATE_OFFSET, true) };
}

let attempted = state.view;
const follow = coalesced(async () => {
  const sound = heldSound();
  if (!state.file || attempted === state.view || (sound && covers(sound, state.view))) return;
  attempted = state.view;
  held = await fetchSound(state.id, surroundings());
  changed();
});
onChange(follow);

/** @type {AudioContext | null} */
let context = null;
/** @type {AudioBufferSourceNode | null} */
let source = null;

export const isPlaying = () => source !== null;

export function stop() {
  source?.stop();
  source = null;
  byId("playhead").hidden = true;
  byId("play").textContent = "Play view";
}

/** @param {Stretch} wanted */
export async function play(wanted) {
  const start = Math.max(0, wanted.start);
  const stretch = { start, end: Math.min(wanted.end, start + MAX_VIEW_SECONDS) };
  if (stretch.end - start < 0.001) return;
  let sound = heldSound();
  if (!sound || !covers(sound, stretch)) sound = await fetchSound(state.id, stretch);
  const { rate, start: offset } = sound;
  const samples = sound.samples.subarray(Math.round((start - offset) * rate), Math.round((stretch.end - offset) * rate));
  stop();
  if (samples.length === 0) return;
  const output = (context ??= new AudioContext());
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
  buffer.copyToChannel(samples, 0);
  const node = (source = new AudioBufferSourceNode(output, { buffer }));
  node.connect(output.destination);
  node.onended = () => source === node && stop();
  node.start();
  byId("play").textContent = "Stop";

  const began = output.currentTime;
  const track = () => {
    if (source !== node) return;
    byId("playhead").hidden = false;
    byId("playhead").style.left = `${100 * shareOf(start + output.currentTime - began)}%`;
    requestAnimationFrame(track);
  };
  track();
}
