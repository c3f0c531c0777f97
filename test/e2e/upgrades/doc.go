// Package upgrades compares what audit predicts of CRD changes with what a real kube-apiserver does.
package upgrades
