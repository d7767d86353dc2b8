// Package annotation holds the document of a recording, which is its text and
// its time-aligned labels, and every format that it is read from or written in.
//
// Times are seconds from the start of the recording. An [Annotation] has tiers
// of intervals, which may leave gaps. A gap and an interval with an empty label
// mean the same: nothing is labelled there.
//
// A format is told by content, and only then by a file's name. [ReadFile] gives
// labels, and [ReadTranscript] what is said. Readers return all of a file or an
// error that names the line, never a part, in time and memory linear in its size.
// Web pages, EPUB books and Word's files are read once package corpus is imported.
package annotation
