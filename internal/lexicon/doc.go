// Package lexicon turns a transcript into words and the ways each may be said.
//
// A [Dictionary] is an immutable table that is searched in its stored form, so
// the built-in one costs nothing at start. A [Lexicon] stacks dictionaries and
// adds what they lack: other spellings of a word, English readings of numbers
// and abbreviations, and guesses from the spelling. It offers every plausible
// pronunciation, likeliest first, and leaves the choice to the audio.
package lexicon
