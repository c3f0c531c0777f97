// Package growth enlarges each list, map and string of the validators' examples, and
// tests that the work grows no faster.
package growth
