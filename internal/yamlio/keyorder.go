package yamlio

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/strake-dev/strake/internal/tree"
)

// inPrintOrder returns fields in the order that kustomize prints them. That is
// nearly always the bytewise order that they already have.
//
// The comparison is not transitive for keys such as k1a, k2 and k10. Starting
// from a fixed order makes the result the same on every run even then.
func inPrintOrder(fields []tree.Field) []tree.Field {
	for i := 1; i < len(fields); i++ {
		if compareKeys(fields[i-1].Key, fields[i].Key) > 0 {
			fields = slices.Clone(fields)
			slices.SortStableFunc(fields, func(a, b tree.Field) int { return compareKeys(a.Key, b.Key) })
			break
		}
	}
	return fields
}

// compareKeys goes by the first characters that differ: letters sort after all
// else, and runs of digits sort as numbers.
func compareKeys(a, b string) int {
	at := 0
	for at < len(a) && at < len(b) && a[at] == b[at] {
		at++
	}
	if at == len(a) || at == len(b) {
		return cmp.Compare(len(a), len(b))
	}
	for at > 0 && !utf8.RuneStart(a[at]) {
		at--
	}
	x, _ := utf8.DecodeRuneInString(a[at:])
	y, _ := utf8.DecodeRuneInString(b[at:])
	switch xLetter, yLetter := unicode.IsLetter(x), unicode.IsLetter(y); {
	case xLetter && yLetter:
		return cmp.Compare(x, y)
	case xLetter:
		return 1
	case yLetter:
		return -1
	}

	// A zero in the middle of a number counts, though a leading one does not.
	var lead int64
	if (x == '0' || y == '0') && endsInNonzeroNumber(a[:at]) {
		lead = 1
	}
	xValue, xDigits := leadingNumber(lead, a[at:])
	yValue, yDigits := leadingNumber(lead, b[at:])
	return cmp.Or(cmp.Compare(xValue, yValue), cmp.Compare(xDigits, yDigits), cmp.Compare(x, y))
}

func endsInNonzeroNumber(text string) bool {
	for len(text) > 0 && text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsDigit(last)
}

func leadingNumber(lead int64, text string) (value int64, digits int) {
	value = lead
	for _, char := range text {
		if !unicode.IsDigit(char) {
			break
		}
		value, digits = value*10+int64(char-'0'), digits+1
	}
	return value, digits
}
