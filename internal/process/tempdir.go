package process

import (
	"os"
	"sync"
)

// TempDir makes a private folder for a child to work in. Calling remove deletes
// it, and so does the death of this process, even by SIGKILL, where there is a shell.
func TempDir() (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp("", "strake-"); err != nil {
		return "", nil, err
	}
	dismiss := sync.OnceFunc(atDeath("rm", "-rf", "--", dir))
	return dir, func() {
		_ = os.RemoveAll(dir)
		dismiss()
	}, nil
}
