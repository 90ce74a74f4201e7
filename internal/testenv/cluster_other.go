//go:build !linux

package testenv

import "os/exec"

// dieWithParent needs a signal that only Linux has.
func dieWithParent(*exec.Cmd) {}
