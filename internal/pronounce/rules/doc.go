// Package rules reads a page of letter-to-sound rules, and applies them.
//
// A word goes through up to three sections. Those of [spelling] rewrite its
// letters, one rule after another. Those of [letters] turn it into phones, from
// left to right, the longest spelling first. Those of [sounds] rewrite the
// phones, one rule after another. A rule with several results makes variants.
// docs/reference/rules.md is the reference for the format.
package rules
