package engine

// The engine's tuning. Names end in their unit.
const (
	// The stream.
	tileFrames    = 1000           // the network takes as many at once as stay within the cache
	chunkFrames   = 6 * tileFrames // long enough that the context at each end adds little
	mostJobs      = 4              // as many workers as one decoder can keep up with
	shortSeconds  = 1.0            // less may be one word with no quiet part, which the front end would take for steady noise,
	paddingFrames = 40             // so it is scored with this much silence on both sides

	// Speech and silence.
	leastAudioSeconds  = 0.02
	leastSpeechSeconds = 0.03 // are enough for a placeholder
	LeastNoiseSeconds  = 0.15 // of untranscribed speech is worth a warning; breaths and clicks are shorter
	leastMarkSeconds   = 0.12 // of sound are more than the slurred edge of a word
	longPauseSeconds   = 0.5  // of silence is worth a warning if phones must cover it
	marginFadeSeconds  = 0.8  // beyond a turn's marks, no word fits better than a pause
	narrowHz           = 3000 // a telephone line reaches past it, and needs no warning
	emptyBandLevel     = -0.3 // in the network's input, is 10 dB under a band's mean; steady noise lowers a band, but less
	leastTrebleShare   = 0.01 // of the speech is above that in any band that is not empty
	leastBandSeconds   = 1.0  // of speech are needed to tell

	// Blocks.
	wholeSeconds         = 60  // a recording up to this long is one block, and may be forced whole
	blockSeconds         = 40  // long enough to find the place in the text from
	lookAheadSeconds     = 5   // at a block's end are searched again with the next
	wideLookAheadSeconds = 10  // are what a skip or a jump needs to prove itself
	edgeSeconds          = 1   // of a long silence are decoded at each of its ends
	cutMarginSeconds     = 0.2 // keeps a cut in a pause clear of the boundaries at its ends
	contextPhones        = 8   // after a cut take part in placing the boundaries before it

	// The first pass.
	stepSeconds    = 0.01    // the second pass refines it, so finer would only be slower
	exactWork      = 1 << 20 // phones × frames that are forced without a beam
	reachPhones    = 100     // the longest skip that needs no lead: about a sentence
	phonesPerWord  = 4       // to give a reach or a cost in words
	closingSeconds = 10      // are too few for a lead, so they may always go to the text's end
	nearPhones     = 16      // are a few words left out, and no leap
	closePhones    = 16      // are too many to fit closely by chance
	breakSeconds   = 1.0     // of noise end a run of words

	// Leads.
	stretchPhones = 64  // vote at a time, in stretches that overlap by half
	driftPhones   = 16  // the offset may wander in a stretch, as phones are missed or added
	leastVotes    = 7   // about what chance gives the best offset in an hour of text
	mostPlaces    = 256 // bounds the votes of a run that the text has very often

	// The edges of pauses.
	fadingSeconds = 0.25 // of a pause show its background,
	audibleDB     = 10   // and a sound has faded when it is this near to that

	// The second pass.
	sharedSeconds                             = 0.01       // are left to a phone whose sound is the word's beside it
	bandSeconds                               = 0.07       // covers all but the first pass's gross errors
	ToleranceSeconds                          = 0.02       // within which a confidence counts a boundary as right
	shortestPhoneSeconds, longestPhoneSeconds = 0.02, 0.33 // the paper's limits
	sentenceSeconds                           = 10         // up to this length the paper's recipe has no band,
	wideBandSeconds                           = 0.5        // and beyond it this one, to stay linear
)

// Scores and costs are in natural logarithms, summed over frames. Speech that the
// text lacks loses about 400 a second when it is clean.
const (
	// Likelihoods.
	priorScale      float32 = 0.8
	silenceLogPrior float32 = -2.2
	leastLogPrior   float32 = -6
	speakingScore   float32 = -2.7 // silence that scores under this is plainly not there
	silentScore     float32 = -0.5 // and over this it is about the likeliest sound
	fillerShare     float32 = 0.49
	speechShare     float32 = 0.2 // of a frame's mean is about what right text loses
	marginShare     float32 = 0.8 // of the filler is what a pause loses just beyond a turn's marks

	// The arcs.
	stateSkipCost  float32 = 9 // fast speech leaves some states no step, but wrong text must not rush
	phoneEntryCost float32 = 6 // keeps recognition from changing phone at every flicker
	noiseCost      float32 = 65
	skipCost       float32 = 240
	phoneSkipCost  float32 = 0.5 // makes the nearer of two likenesses win
	jumpCost       float32 = 300 // more than the longest skip, so that a refrain is taken forwards

	// The beams.
	narrowBeam float32 = 180
	wideBeam   float32 = 360  // holds a path that pays for a jump
	forcedBeam float32 = 2000 // wrong text has no clear best path
	sureShare  float32 = 0.75
	retryLoss  float32 = 250

	// The filler's relief.
	closeShare  float32 = 0.3 // of the filler's loss, under which a stretch fits closely
	reliefSlope float32 = 2
	mostRelief  float32 = 0.3

	// The chain.
	chainShare  float32 = 1
	anchorShare float32 = 0.79
	anchorGain  float32 = 350
	worstShare  float32 = 4   // bounds what one phone can lose
	leapCost    float32 = 400 // more than a chance likeness gains, for each leap through the text
	breakCost   float32 = 200
)
