// Package g2p guesses a word's phones from its spelling, in any alphabet.
//
// It is a joint-sequence model. A graphone is one letter with the phones it
// stands for, which may be none. Training cuts each dictionary entry into
// graphones and fits an n-gram model to them; a guess is the likeliest run of
// graphones that spells the word. Words are read from their end, because in
// many languages the ending decides the stress. Letters are those of Unicode's
// decomposed form, so accents and Hangul's jamo count as letters of their own.
// Case is left to the caller.
package g2p
