// Package phone knows how phones are spelled and how they are articulated.
//
// It reads ARPAbet (with TIMIT's 61 symbols), IPA and X-SAMPA into one
// description, [Phone]. That lets a model align a phone it never saw, by
// [Distance] or through shared [Phone.Traits], and lets a scorer match the
// phones of aligners that spell them differently.
//
// Tables are switch statements or are built on first use, so importing the
// package costs nothing at start.
package phone
