package remote

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const mask = "***"

// urlCredentials matches up to the last @ of a URL's authority. A password that
// wrongly holds a slash is caught too, unless it looks like a port.
var urlCredentials = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`://([^/\s]*|[^/\s:\[]*:\d*[^/\s\d]\S*)@`)
})

// Redact returns a reference fit to show: without credentials, and with the
// values of its query masked, since they may be tokens, unless they are git's.
func Redact(reference string) string {
	if !strings.Contains(reference, "://") {
		return reference
	}
	reference, _ = cutUserinfo(reference)
	location, query, found := strings.Cut(redactText(reference), "?")
	if !found {
		return location
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		if key, _, hasValue := strings.Cut(parameter, "="); !hasValue {
			parameters[i] = mask
		} else if !isGitParameter(key) {
			parameters[i] = key + "=" + mask
		}
	}
	return location + "?" + strings.Join(parameters, "&")
}

func isGitParameter(key string) bool {
	return slices.Contains([]string{"ref", "version", "timeout", "submodules"}, key)
}

// redactText takes the credentials out of every URL in text.
func redactText(text string) string {
	return urlCredentials().ReplaceAllStringFunc(text, func(match string) string {
		if match == "://git@" {
			return match
		}
		return "://"
	})
}

// redactMessage is [redactText] for a program that may repeat a password outside any URL.
func redactMessage(text, userinfo string) string {
	text = redactText(text)
	secret := userinfo[strings.IndexByte(userinfo, ':')+1:]
	decoded, _ := url.PathUnescape(secret)
	for _, spelling := range []string{secret, decoded} {
		if spelling != "" {
			text = strings.ReplaceAll(text, spelling, mask)
		}
	}
	return text
}

// cutUserinfo takes the credentials out of a URL. A name without a password may
// be a token, but not under ssh, nor where the path repeats it, as on Azure.
func cutUserinfo(address string) (public, userinfo string) {
	scheme, rest, found := strings.Cut(address, "://")
	authority, path, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(authority, '@')
	if !found || at < 0 {
		return address, ""
	}
	userinfo = authority[:at]
	if !strings.Contains(userinfo, ":") && (strings.HasSuffix(scheme, "ssh") || strings.HasPrefix(path, userinfo+"/")) {
		return address, ""
	}
	return scheme + "://" + rest[at+1:], userinfo
}
