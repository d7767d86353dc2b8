// Package timit scores aligners on the TIMIT corpus: its layouts, standard
// splits and phone sets, and the published results. The corpus is licensed by
// the Linguistic Data Consortium and does not come with this package.
//
//	found, err := timit.Find(root)
//	set, err := found.Select(timit.Core, false)
//	report, err := timit.Evaluate(ctx, set.Utterances, timit.Options{Phones: timit.ARPAbet}, align)
//	report.Data = set.Description
//	err = report.Summary().Write(os.Stdout, eval.Text)
//
// A [Selection] describes itself, so that a result on part of the corpus is
// never taken for one on a standard set.
//
// To train and test, take [Folds] of a sample or the [PaperSplit] of the training
// set, get each utterance's labels from [Prepare], and join the folds' reports
// with eval.Pool. [Overlap] finds test speakers that a model was trained on, and
// [Selection.WithPublished] adds the published rows to a table.
package timit
