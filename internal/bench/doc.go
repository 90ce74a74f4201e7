// Package bench has only benchmarks. They time each feature of a build at two
// sizes, through the command, the library and the function, and beside kustomize if it is on PATH.
package bench
