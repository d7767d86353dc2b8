// The page. Each module ties itself to its part of index.html; they redraw in
// the order of these imports, so status.js, which shows the editor, is first.

import "./status.js";
import "./tiers.js";
import "./waveform.js";
import "./spectrogram.js";
import "./transcript.js";
import "./pointer.js";
import "./keys.js";
import "./add.js";
import "./language.js";
import { start } from "./files.js";

start();
