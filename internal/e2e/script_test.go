package e2e

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/strake-dev/strake/internal/testenv"
)

// TestScripts runs each file in testdata. Set UPDATE_SCRIPTS=1 to rewrite what they compare with.
func TestScripts(t *testing.T) {
	binaries := testenv.Binaries(t)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", binaries+string(os.PathListSeparator)+env.Getenv("PATH"))
			return nil
		},
	})
}
