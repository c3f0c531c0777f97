package cluster

import "syscall"

// dieWithParent covers a test that panics or is killed. The process group of
// its own keeps a terminal's Ctrl-C from upsetting the order of shutdown.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
