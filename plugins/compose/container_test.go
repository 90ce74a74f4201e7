package compose

import (
	"os"
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/testenv"
)

func TestImage(t *testing.T) {
	const image = "localhost/compose-function"
	containers := testenv.NewContainers(t)
	dir := testenv.Tree(t, "-- Containerfile --\nFROM scratch\nCOPY function /\nENTRYPOINT [\"/function\"]\n")
	testenv.BuildStatic(t, dir, "./plugins/compose/testdata/function")
	containers.Build(t, image, dir)
	t.Setenv("PATH", containers.Dir+string(os.PathListSeparator)+os.Getenv("PATH"))

	with := func(image string, annotations ...string) []string {
		return append(manyApps(3), composition("a", "App", ""), functionObject(image, append(annotations, "runtime-docker-pull-policy", "Never")...))
	}
	t.Run("is confined", func(t *testing.T) {
		report := mustRun(t, newList(t, "", with("localhost/other", "runtime-docker-image", image, "runtime-docker-env", "A=b,GREETING=x=y")...))
		expect(t, map[string]string{"greeting": "x=y", "interfaces": "1", "pid": "1", "root": "false"}, report[2].Root().Get("data").StringMap())
	})
	t.Run("on the host's network", func(t *testing.T) {
		expect(t, 3, len(mustRun(t, newList(t, "", with(image, "runtime-docker-network", "host")...))))
	})
	t.Run("crashes", func(t *testing.T) {
		mustFail(t, newList(t, "", with(image, "runtime-docker-env", "FAULT=crash at call")...), `function "fn"`, "last words")
	})
	t.Run("is missing", func(t *testing.T) {
		mustFail(t, newList(t, "", with("localhost/absent")...), `function "fn" stopped`, "localhost/absent")
	})
	if left := containers.Names(t); len(left) > 0 {
		t.Errorf("containers are left: %v", left)
	}
}

func TestPortIsPublishedWhereAsked(t *testing.T) {
	s, flags, args, err := (&container{network: "bridge", publishAddress: loopback, target: "localhost"}).listenOnPort()
	if err != nil {
		t.Fatal(err)
	}
	port := strings.TrimPrefix(s.target, "localhost:")
	expect(t, []string{"--network=bridge", "--publish=127.0.0.1:" + port + ":9443", "--insecure"}, append(flags, args...))
}
