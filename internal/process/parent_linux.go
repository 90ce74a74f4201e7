package process

import "syscall"

// dieWithParent reaches the child alone, not what the child starts.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
