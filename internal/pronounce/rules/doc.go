// Package rules is the one engine for rules that rewrite letters and phones.
// docs/reference/rules.md gives their syntax.
//
// A language's [Page] takes a word through up to three sections. Those of [spelling]
// rewrite its letters, one rule after another. Those of [letters] turn it into phones,
// from left to right, the longest spelling first. Those of [sounds] rewrite the phones,
// one rule after another. A rule with several results makes variants.
//
// The rules of running speech are only matched here: package variation weighs them.
package rules
