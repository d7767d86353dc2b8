package model_test

import (
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func TestADictionaryInPinyin(t *testing.T) {
	const entries = "hi\th i1\nwas\tuo1 s\nnot\tn a4 d\nan\te5 n\nill\tii2 l\ndisposed\td ii5 s b ou1 s d\nyoung\tia1 ng\nman\tm ie1 n\n" +
		"rest\tzh ch sh r j q x z c v1 va2 ve3 iao1 iou2 uai3 uei4 ue1 io1 ua1 ai1 ao1 ei1\n"
	o := model.Options{Dictionaries: []*model.Dictionary{dictionaryOf(t, entries)}}
	a := align(t, austen().saying("hi was not an ill disposed young man"), o)
	checkLabels(t, a.Phones()[:4], "h i1 uo1 s")
	if share := shareWithin(t, a.Words(), clean(t, austen()).Words(), 0, 0.06); share < 0.75 {
		t.Errorf("only %.2f of the edges stay", share)
	}
	if _, err := english().Read(annotation.Annotation{Text: "rest"}, o); err != nil {
		t.Error(err)
	}
}
