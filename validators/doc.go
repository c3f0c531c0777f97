// Package validators is the engine of fieldgate: a [Set] of validators turns a
// [Review] into a [Verdict].
//
// A [Validator] only says what is wrong, by reporting findings to a [Check]
// under a [Rule]. The Set does what all validators share: parameters, profiles,
// exemptions, unknown fields, preexisting findings, order and panics.
package validators
