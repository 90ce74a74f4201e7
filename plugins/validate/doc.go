// Package validate says what the Kubernetes API server would say about an
// object, using the server's own libraries in the server's order.
//
// Start with [New], which takes resources and returns diagnostics with positions.
// For unstructured objects there are [NewCRD] and, for a schema that belongs to
// no CRD, [NewSchema]; their diagnostics have field paths only. [Run] is the
// Validate function for kustomize and kpt.
//
// A schema is compiled once, when the first object needs it. Everything here is
// safe for concurrent use, and only the Default methods change their argument.
// The package links much of the API server, so it adds to a program's start-up.
package validate
