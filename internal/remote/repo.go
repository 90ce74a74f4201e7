package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"
)

const defaultTimeout = 27 * time.Second

// A Repo is a folder in a git repository, at some revision.
type Repo struct {
	URL  string // what is cloned, without credentials
	Ref  string // a branch, tag or commit id; "" for the default branch
	Path string // the folder inside the repository, with slashes; "" for its top

	userinfo     string // the credentials that were cut out of URL
	timeout      time.Duration
	noSubmodules bool
}

// String returns a reference to r, without credentials.
func (r Repo) String() string {
	text := r.URL
	if r.Path != "" {
		text += "//" + r.Path
	}
	if r.Ref != "" {
		text += "?ref=" + r.Ref
	}
	return text
}

// Pinned reports whether r names a full commit id, whose content can never change.
func (r Repo) Pinned() bool {
	return (len(r.Ref) == 40 || len(r.Ref) == 64) && isHex(r.Ref)
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }

// IsHTTP reports whether reference is an http or https URL, which may name a file or a repository.
func IsHTTP(reference string) bool {
	scheme, _ := cutScheme(reference)
	return scheme == "http://" || scheme == "https://"
}

// ParseRepo reads a reference to a git repository in any of kustomize's forms.
// For a local path, ok is false and there is no error.
func ParseRepo(reference string) (repo Repo, ok bool, err error) {
	if !strings.ContainsAny(reference, ":@") && !isGitHub(reference) {
		return Repo{}, false, nil
	}
	location, query, _ := strings.Cut(reference, "?")
	location, _ = cutPrefixFold(location, "git::")
	scheme, rest := cutScheme(location)
	host, rest := cutHost(scheme, rest)
	name, folder := cutRepoName(rest, scheme == "file://")
	if scheme == "" && (host == "" || name == "") {
		return Repo{}, false, nil // a folder may well be called app@v2
	}
	repo = Repo{Path: strings.TrimPrefix(folder, "/")}
	repo.URL, repo.userinfo = cutUserinfo(host + name)
	values, queryErr := url.ParseQuery(query)
	repo.readQuery(values)
	switch {
	case host == "" || name == "":
		err = errors.New("it must name a host, an owner and a repository, or end the repository's name with .git or //")
	case queryErr != nil: // to ignore it would build the default branch
		err = errors.New("its query is malformed; put & between parameters, and write % as %25")
	case !hasValidPort(repo.URL):
		err = errors.New("its port is not a number; in a password, write / as %2F and ? as %3F")
	case strings.HasPrefix(path.Clean(strings.ReplaceAll(repo.Path, `\`, "/"))+"/", "../"):
		err = errors.New("its path leads outside the repository")
	case strings.HasPrefix(repo.Ref, "-") || strings.HasPrefix(host[strings.LastIndexByte(host, '@')+1:], "-") || strings.Contains(host, "://-"):
		err = errors.New("neither a host nor a ref may start with a dash")
	case strings.ContainsFunc(reference+repo.Ref, func(r rune) bool { return r < ' ' }):
		err = errors.New("it holds a control character")
	default:
		return repo, true, nil
	}
	return Repo{}, false, fmt.Errorf("%q is not a valid git URL: %w", Redact(reference), err)
}

// readQuery keeps the default of whatever it cannot read, as kustomize does.
func (r *Repo) readQuery(values url.Values) {
	r.Ref = cmp.Or(values.Get("ref"), values.Get("version"))
	timeout := values.Get("timeout")
	if _, err := strconv.Atoi(timeout); err == nil {
		timeout += "s"
	}
	if duration, err := time.ParseDuration(timeout); err == nil && duration > 0 {
		r.timeout = duration
	}
	if wanted, err := strconv.ParseBool(values.Get("submodules")); err == nil {
		r.noSubmodules = !wanted
	}
}

func cutScheme(text string) (scheme, rest string) {
	for _, scheme := range [...]string{"https://", "http://", "ssh://", "file://"} {
		if rest, found := cutPrefixFold(text, scheme); found {
			return scheme, rest
		}
	}
	return "", text
}

// cutHost returns all that goes before the repository's name, or "" if there is no host.
func cutHost(scheme, text string) (host, rest string) {
	if scheme == "file://" {
		return scheme, text
	}
	user, text := cutUser(text)
	if scheme == "" && user == "" && !isGitHub(text) {
		return "", ""
	}
	separators := "/"
	if scheme == "" {
		separators = "/:"
	}
	end := strings.IndexAny(text, separators) + 1
	switch {
	case end == 0:
		return "", ""
	case !isGitHub(text):
		return scheme + user + text[:end], text[end:]
	case scheme == "ssh://" || user != "":
		return user + "github.com:", text[end:]
	}
	return "https://github.com/", text[end:]
}

// cutUser takes off a plain user name with its @.
func cutUser(text string) (user, rest string) {
	for i, c := range text {
		isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if i > 0 && c == '@' {
			return text[:i+1], text[i+1:]
		}
		if !isLetter && (i == 0 || c != '-' && (c < '0' || c > '9')) {
			break
		}
	}
	return "", text
}

// cutRepoName splits a path into the repository and the folder in it. With no
// marker between them, the repository is owner/name, or all of a path on disk.
func cutRepoName(text string, onDisk bool) (name, folder string) {
	if before, after, found := strings.Cut(text, "_git/"); found {
		name, folder, _ = strings.Cut(after, "/")
		return before + "_git/" + name, folder
	}
	if name, folder, found := strings.Cut(text, "//"); found {
		return name, folder
	}
	if name, folder, found := strings.Cut(text, ".git"); found {
		return name + ".git", folder
	}
	if onDisk {
		return text, ""
	}
	owner, after, found := strings.Cut(text, "/")
	if !found {
		return "", ""
	}
	name, folder, _ = strings.Cut(after, "/")
	return owner + "/" + name, folder
}

// hasValidPort catches a password with a slash, whose start would otherwise pass for a host and be shown.
func hasValidPort(address string) bool {
	if !IsHTTP(address) {
		return true
	}
	host, _, _ := splitAddress(address)
	_, port, _ := strings.Cut(host[strings.LastIndexByte(host, ']')+1:], ":")
	return strings.Trim(port, "0123456789") == ""
}

func isGitHub(text string) bool {
	rest, found := cutPrefixFold(text, "github.com")
	return found && rest != "" && (rest[0] == '/' || rest[0] == ':')
}

func cutPrefixFold(text, prefix string) (rest string, found bool) {
	if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return text[len(prefix):], true
	}
	return text, false
}
