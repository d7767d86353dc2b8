package engine

// The engine's tuning. Names end in their unit. A cost is given as the seconds
// of noise that would lose as much, so that it suits any model's scores.
const (
	// The stream.
	tileFrames    = 1000           // the network takes as many at once as stay within the cache
	chunkFrames   = 6 * tileFrames // long enough that the context at each end adds little
	mostJobs      = 4              // as many workers as one decoder can keep up with
	slackChunks   = 2              // may wait for their turn, to keep the workers busy while a block is slow to decode
	shortSeconds  = 1.0            // less may be one word with no quiet part, which the front end would take for steady noise,
	paddingFrames = 40             // so it is scored with this much silence on both sides

	// Speech and silence.
	speakingScore      = -2   // silence that scores under this is plainly not there
	silentScore        = -0.5 // and over this it is about the likeliest sound
	leastSpeechSeconds = 0.03 // a recording with less is refused
	LeastNoiseSeconds  = 0.15 // of untranscribed speech is worth a warning; breaths and clicks are shorter
	longPauseSeconds   = 0.5  // of silence is worth a warning if phones must cover it
	narrowHz           = 3000 // a telephone line reaches past it, and needs no warning
	emptyBandLevel     = -0.3 // in the network's input, is 10 dB under a band's mean; steady noise lowers a band, but less
	leastTrebleShare   = 0.01 // of the speech is above that in any band that is not empty
	leastBandSeconds   = 1.0  // of speech are needed to tell

	// Blocks.
	wholeSeconds            = 60  // a recording up to this long is one block, and may be forced whole
	blockSeconds            = 40  // long enough to find the place in the text from
	lookAheadSeconds        = 5   // at a block's end are searched again with the next
	doubtedLookAheadSeconds = 10  // are what a skip or a jump needs to prove itself
	edgeSeconds             = 1   // of a long silence are decoded at each of its ends
	cutMarginSeconds        = 0.2 // keeps a cut in a pause clear of the boundaries at its ends
	contextPhones           = 8   // after a cut take part in placing the boundaries before it

	// The first pass. A stretch must fit worse than the filler by a cost before the text is doubted.
	stepSeconds        = 0.01    // the second pass refines it, so finer would only be slower
	stateSkipCost      = 6       // in frame scores; fast speech leaves some states no step, but wrong text must not rush
	doubtSeconds       = 0.35    // lost against the filler put a block in doubt
	nearNoiseSeconds   = 0.5     // for the filler amid plain speech: more than one slurred word loses
	noiseEntrySeconds  = 0.25    // and in a doubted block, where the filler is harsher
	skipSeconds        = 0.6     // more than a learner's misread word loses
	phoneSkipSeconds   = 0.003   // makes the nearer of two likenesses win
	jumpSeconds        = 0.95    // more than the longest skip, so that a refrain is taken forwards
	strictBeamSeconds  = 0.45    // a strict path that falls far behind is doubted anyway
	nearBeamSeconds    = 0.75    // holds a path that pays for noise
	lenientBeamSeconds = 1.1     // holds one that pays for a jump
	forcedBeamSeconds  = 5       // wrong text has no clear best path
	exactWork          = 1 << 20 // phones × frames that are forced without a beam
	reachPhones        = 100     // the longest skip that needs no lead: about a sentence
	phonesPerWord      = 4       // to give a reach or a cost in words
	closingSeconds     = 10      // are too few for a lead, so they may always go to the text's end

	// Chance. A misfit is a loss over that of chance: 0 is perfect, and wrong text has about 1.
	chanceShare                         = 0.4        // of a frame's mean score is about what wrong text gets, by choosing its times
	typicalChance                       = -3.1       // that, in clean speech, for which a model's noise score is fitted
	plainShare                          = 0.75       // of the usual filler's misfit is the most that needs no decoy
	decoyPhones                         = 1000       // outlast a block
	decoyBeamSeconds                    = 0.3        // only a decoy's level matters, not its best path
	leastChanceMisfit, mostChanceMisfit = 0.3, 2     // bound that level where there is hardly any speech
	windowSeconds                       = 1.5        // of speech give a steady misfit
	fillerStep                          = 0.55       // about halfway from right text to chance parts the two soonest,
	leastFillerShare, mostFillerShare   = 0.6, 0.92  // but the filler must lose to a slurred word, and beat chance
	decoys                              = 3          // steady the verdict on a few words
	decoyShare                          = 0.8        // of their misfit parts right text from wrong, with children's too
	clearDecoyShare                     = 0.65       // of one's needs no other, which would double the time for a sentence
	foundMisfit, foundGainSeconds       = 0.45, 0.5  // a part of a short text that fits so well, for so long, is surely there
	mismatchMisfit                      = 0.85       // over a whole recording is only what skips let wrong text reach
	windowPhones                        = 8          // to each side say whether a phone is in its place at all,
	evenMisfit, misfitSpread            = 0.8, 0.07  // with even odds at this misfit
	AmbiguousConfidence                 = 0.7        // at both its ends leaves a word under even odds
	passagePhones                       = 40         // to each side say whether a passage fits as loosely as song,
	looseMisfit, looseSpread            = 0.48, 0.02 // which speech under babble or music seldom does

	// The second opinion, which is asked for a tile at a time.
	opinionFrames = 80   // to each side are the most context that its network may take
	unsureChance  = -2.5 // clean speech has a sharper chance score in all but a few tiles
	unsureMargin  = 0.25 // is added for the share of a tile that is missing, since less speech varies more
	faintSeconds  = 0.42 // and less silence than this that is as flat
	opinionShare  = 0.5  // the two networks err in opposite ways
	spreadShare   = 0.5  // of what the best phone loses to the others; with all of it, silence would win buried speech

	// Leads.
	phoneEntryCost = 6   // keeps recognition from changing phone at every flicker
	stretchPhones  = 64  // vote at a time, in stretches that overlap by half
	driftPhones    = 16  // the offset may wander in a stretch, as phones are missed or added
	leastVotes     = 7   // about what chance gives the best offset in an hour of text
	mostPlaces     = 256 // bounds the votes of a run that the text has very often

	// The chain.
	gainShare         = 0.9 // of chance is the line from which a word's gain counts, so that wrong text loses
	worstMisfit       = 3   // bounds what one phone can lose
	leapSeconds       = 1.0 // more than a chance likeness gains, for each leap through the text
	nearPhones        = 16  // are a few words left out, and no leap
	anchorGainSeconds = 1.0 // an anchor's gain, which takes about a second of clean speech;
	anchorSeconds     = 5.0 // or, in poor audio, its length
	breakSeconds      = 1.0 // of noise end a run of words

	// The second pass.
	bandSeconds                               = 0.07       // covers all but the first pass's gross errors
	ToleranceSeconds                          = 0.02       // within which a confidence counts a boundary as right
	shortestPhoneSeconds, longestPhoneSeconds = 0.02, 0.33 // the paper's limits
	sentenceSeconds                           = 10         // up to this length the paper's recipe has no band,
	wideBandSeconds                           = 0.5        // and beyond it this one, to stay linear
)
