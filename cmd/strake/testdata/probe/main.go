// Command probe is a generator that reports what its container lets it do.
package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

func main() {
	if os.Getenv("HANG") != "" {
		fmt.Fprintln(os.Stderr, "started")
		time.Sleep(time.Hour)
	}
	fmt.Print("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: probe}\ndata:\n")
	report := func(key string, value any) { fmt.Printf("  %s: %q\n", key, fmt.Sprint(value)) }
	report("user", os.Getuid())
	for _, name := range []string{"LOG_TO_STDERR", "STRUCTURED_RESULTS", "DECLARED", "OVERRIDDEN", "PASSED", "PRIVATE"} {
		report(name, os.Getenv(name))
	}
	status, _ := os.ReadFile("/proc/self/status")
	report("noNewPrivileges", strings.Contains(string(status), "NoNewPrivs:\t1"))
	network, _ := os.Readlink("/proc/self/ns/net")
	report("hostNetwork", network == os.Getenv("HOST_NETWORK"))
	for _, dir := range []string{"declared", "flag"} {
		text, _ := os.ReadFile("/" + dir + "/file")
		report(dir, strings.TrimSpace(string(text)))
		report(dir+"Writable", os.WriteFile("/"+dir+"/written", nil, 0o666) == nil)
	}
}
