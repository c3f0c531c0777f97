// Package e2e tests fieldgate under real Gatekeeper, installed from the chart. Its
// tests have the build tag e2e; make e2e runs them.
package e2e
