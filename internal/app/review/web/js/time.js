// Times as people read and type them.

/** A place in a recording: "4.25 s", or "12:04.25" past a minute. @type {(seconds: number, decimals: number) => string} */
export function clock(seconds, decimals) {
  const rounded = Number(seconds.toFixed(decimals));
  if (rounded < 60) return `${rounded.toFixed(decimals)} s`;
  const minutes = Math.floor(rounded / 60);
  const rest = (rounded - 60 * minutes).toFixed(decimals).replace(/^\d\b/, "0$&");
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

/** Reads seconds, M:SS or H:MM:SS, and gives NaN for anything else. @type {(text: string) => number} */
export function parseClock(text) {
  const plain = text.trim().replace(",", ".").replace(/\s*s$/, "");
  if (!/^(\d+:){0,2}(\d+\.?\d*|\.\d+)$/.test(plain)) return NaN;
  return plain.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

/** @type {(seconds: number) => string} */
export function length(seconds) {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
