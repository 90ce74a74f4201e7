// Package oracle has only tests. They build random trees with strake and with
// kustomize's own library, and demand the same bytes.
package oracle
