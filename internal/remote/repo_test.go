package remote

import (
	"strings"
	"testing"
	"time"
)

func TestParseRepo(t *testing.T) {
	for reference, want := range map[string]Repo{
		"https://git.example/org/repo":                      {URL: "https://git.example/org/repo"},
		"https://git.example/org/repo/a/b?ref=v1":           {URL: "https://git.example/org/repo", Path: "a/b", Ref: "v1"},
		"HTTPS://git.example/g/sub/repo//a?version=v1":      {URL: "https://git.example/g/sub/repo", Path: "a", Ref: "v1"},
		"git::http://git.example:81/repo.git/a?ref=x/y":     {URL: "http://git.example:81/repo.git", Path: "a", Ref: "x/y"},
		"https://org@git.example/org/project/_git/repo/a":   {URL: "https://org@git.example/org/project/_git/repo", Path: "a"},
		"https://me:p%40ss@git.example/org/repo":            {URL: "https://git.example/org/repo", userinfo: "me:p%40ss"},
		"https://token@git.example/org/repo":                {URL: "https://git.example/org/repo", userinfo: "token"},
		"ssh://git@git.example:22/org/repo/a":               {URL: "ssh://git@git.example:22/org/repo", Path: "a"},
		"git@git.example:org/repo.git/a":                    {URL: "git@git.example:org/repo.git", Path: "a"},
		"git@git.example:/srv/repo//a":                      {URL: "git@git.example:/srv/repo", Path: "a"},
		"GitHub.com/org/repo/a":                             {URL: "https://github.com/org/repo", Path: "a"},
		"github.com:org/repo":                               {URL: "https://github.com/org/repo"},
		"ssh://git@github.com/org/repo":                     {URL: "git@github.com:org/repo"},
		"file:///srv/a/b?version=1&ref=2&submodules=false":  {URL: "file:///srv/a/b", Ref: "2", noSubmodules: true},
		"file:///srv/a//b?timeout=90":                       {URL: "file:///srv/a", Path: "b", timeout: 90 * time.Second},
		"file:///srv/a?timeout=1m30s":                       {URL: "file:///srv/a", timeout: 90 * time.Second},
		"file:///srv/a?timeout=soon&submodules=maybe&other": {URL: "file:///srv/a"},
	} {
		if got, ok, err := ParseRepo(reference); got != want || !ok || err != nil {
			t.Errorf("%s: got %#v, %v, %v", reference, got, ok, err)
		}
	}
}

func TestLocalPathsAreNotRepos(t *testing.T) {
	for _, path := range []string{"", "../base", "/abs/a@b/c/d", `C:\base`, "app@v2", "app@v2/base", "a:b/c/d", "git.example/org/repo", "github.com"} {
		if _, ok, err := ParseRepo(path); ok || err != nil {
			t.Errorf("%s: got %v, %v", path, ok, err)
		}
	}
}

func TestBadRepos(t *testing.T) {
	for reference, want := range map[string]string{
		"https://me:hunter2@git.example/alone":    "must name a host",
		"https://me:hunter2/x@git.example/a/b":    "port is not a number",
		"ssh://git.example":                       "must name a host",
		"file:///srv/a//b/../../c":                "outside the repository",
		"file:///srv/a?ref=--upload-pack=program": "dash",
		"ssh://-oOption=x/org/repo":               "dash",
		"git@-oOption=x:org/repo":                 "dash",
		"file:///srv/a?ref=v1;timeout=9":          "malformed",
		"file:///srv/a?ref=a%0Ab":                 "control character",
	} {
		if _, _, err := ParseRepo(reference); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", reference, err)
		}
	}
}

func TestRedact(t *testing.T) {
	for reference, want := range map[string]string{
		"../what?":                                   "../what?",
		"https://me:p@ss@git.example/a@b":            "https://git.example/a@b",
		"https://me:pa/ss@git.example/a":             "https://git.example/a",
		"https://git.example:8443/a@b":               "https://git.example:8443/a@b",
		"ssh://git@git.example/a":                    "ssh://git@git.example/a",
		"https://git.example/a?ref=v1&token=t&naked": "https://git.example/a?ref=v1&token=***&***",
	} {
		if got := Redact(reference); got != want {
			t.Errorf("%s: got %s", reference, got)
		}
	}
}
