// Package audio turns recordings into one channel of samples at a chosen rate.
//
// WAV, NIST SPHERE, AIFF, FLAC, MP3 and Ogg Opus are decoded in Go. Other
// formats, video included, are read through ffmpeg if it is on PATH. A format
// is told by its content, never by its name.
//
// Samples are float32 with full scale at ±1. They are always finite, but
// floating-point files, lossy codecs and resampling may overshoot full scale.
// Sample k stands at k/rate seconds as a player shows them: neither an
// encoder's stated delay nor the resampler shifts it.
//
// A [Stream] takes constant memory. A file that is cut short or damaged in
// places gives what can be read, at the right times, and a warning. Recordings
// are refused past 24 hours or 64 channels, or outside 1 to 384 kHz.
package audio
