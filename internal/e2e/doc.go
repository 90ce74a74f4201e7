// Package e2e has only tests. They use the strake command as a person would.
package e2e
