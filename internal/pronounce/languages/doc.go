// Package languages holds every language but American English. A language is
// data: a page of rules in rules/, and for some a G2P or a word list in data/,
// which tools/fit-languages makes. All of them give broad IPA, with one symbol
// for one sound. Only what a text needs is read, when it needs it.
package languages
