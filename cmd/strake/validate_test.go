package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/strake-dev/strake/internal/testenv"
)

// TestValidation runs the scripts in testdata/validate, each beside a copy of the examples that it needs.
func TestValidation(t *testing.T) {
	binaries := testenv.Binaries(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "validate"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("BIN", binaries)
			env.Setenv("PATH", binaries+string(os.PathListSeparator)+env.Getenv("PATH"))
			for _, name := range []string{"crd", "union"} {
				if err := os.CopyFS(filepath.Join(env.WorkDir, name), os.DirFS(filepath.Join(testenv.ModuleRoot(), "examples", name))); err != nil {
					return err
				}
			}
			return nil
		},
	})
}
