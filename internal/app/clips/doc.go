// Package clips cuts aligned recordings into WAV files, and lists those of
// sentences as a data set.
//
// Each recording's clips go into a hidden journal before they are saved, and
// [Folder.Close] merges it into metadata.csv. So a run that is killed loses no
// row, shards may share a folder, and what a user changes in the list stays
// until that recording is cut again.
package clips
