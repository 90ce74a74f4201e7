// Package check is the lean half of validation. It picks the objects to judge
// and the definition for each, hands them to a [Judge], and turns what comes
// back into diagnostics at the places that set the values.
//
// It links none of the API server's libraries. Those are behind the Judge, which
// is plugins/validate, either in this process or in strake-fn.
package check
