// Package image takes container image references apart, and matches them by name.
package image

import "strings"

// A Reference is NAME[:TAG][@DIGEST].
type Reference struct {
	Name, Tag, Digest string
}

// Parse splits a reference. A colon before the first slash is a registry's port.
func Parse(text string) Reference {
	host := max(0, strings.IndexByte(text, '/'))
	rest, digest, _ := strings.Cut(text[host:], "@")
	path, tag, _ := strings.Cut(rest, ":")
	return Reference{text[:host+len(path)], tag, digest}
}

// String joins the parts that are not empty.
func (r Reference) String() string {
	text := r.Name
	if r.Tag != "" {
		text += ":" + r.Tag
	}
	if r.Digest != "" {
		text += "@" + r.Digest
	}
	return text
}
