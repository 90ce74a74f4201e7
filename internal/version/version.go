// Package version says which strake this is, and which kustomize it matches.
package version

// Kustomize is the release whose output strake reproduces.
const Kustomize = "v5.8.2"

// Strake is this release. A packaged build overrides it with the linker's -X flag.
var Strake = "v0.1.0-dev"
