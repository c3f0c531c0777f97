// Package install tests the two ways to get the fieldgate binary.
package install
