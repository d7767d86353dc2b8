// Package plot draws alignments and accuracy curves, as PNG or SVG.
//
//	format, err := plot.FormatOf(output)
//	err = plot.Alignment(w, format, audioPath, labels, plot.Options{View: plot.View{Start: 1, End: 2.5}})
//	err = plot.Curves(w, format, []eval.System{{Name: "direct", Report: report}})
//
// [ReadSound] gives the waveform's outline and a spectrogram image of any time
// range on their own. It streams the audio, so its memory depends on the
// picture's width and not on the recording's length.
//
// Drawing uses gonum/plot's canvases and one font, which covers IPA, Latin,
// Greek and Cyrillic; other scripts come from the system's fonts. The root
// package of gonum/plot would link twelve fonts and a PDF writer, and parse the fonts at every start.
package plot
