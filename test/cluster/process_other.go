//go:build !linux

package cluster

import "syscall"

// dieWithParent has no counterpart here: only Stop ends the processes.
func dieWithParent() *syscall.SysProcAttr { return nil }
