package process

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// dieWithParent reaches the child alone, not what the child starts.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// childrenOf returns process ids, with spaces between them.
func childrenOf(pid int) string {
	var ids []byte
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, thread := range threads {
		more, _ := os.ReadFile(thread)
		ids = append(ids, more...)
	}
	return string(ids)
}
