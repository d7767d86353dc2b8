package result

// What the judge makes of the placed phones.

// judged returns the decoding's segments with their verdicts.
func (r *result) judged() []segment {
	phones := r.Phones()
	for i := range phones {
		if r.Segments[i].InWord() {
			phones[i].Speaker = r.speakerOf(r.Segments[i].Word)
		} else if i > 0 {
			phones[i].Speaker = phones[i-1].Speaker
		}
	}
	segments := make([]segment, len(phones))
	for i, verdict := range r.Model.Judge.Rate(phones) {
		segments[i] = segment{Placed: &r.Segments[i], verdict: verdict}
	}
	return segments
}
