//go:build unix && !linux

package process

import (
	"os/exec"
	"strconv"
	"syscall"
)

func dieWithParent(*syscall.SysProcAttr) {}

// childrenOf returns process ids, one on each line.
func childrenOf(pid int) string {
	ids, _ := exec.Command("pgrep", "-P", strconv.Itoa(pid)).Output()
	return string(ids)
}
