package model

import (
	"context"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/measure"
)

// Measure judges an alignment of r whose times are given, such as a corrected TextGrid, and
// moves none of them. It returns a linked copy whose confidences, fits and warnings about the
// match are all measured afresh, so that they do not depend on the format that it was kept in.
// If it has no tier of bursts, it gets one. Of o it reads only Jobs.
func (m *Model) Measure(ctx context.Context, r audio.Reader, a *annotation.Annotation, o Options) (*annotation.Annotation, error) {
	return measure.Rate(ctx, m.engine, r, a, o.Jobs)
}
