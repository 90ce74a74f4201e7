package tree

import (
	"math"
	"strconv"
	"strings"
)

// Resolve returns the kind that text has as an unquoted YAML 1.2 scalar.
// A date is a string, as it is to kubectl.
func Resolve(text string) Kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	if first := text[0]; first > '9' || first < '0' && first != '-' && first != '+' && first != '.' {
		return String
	}
	if isDecimal(text) {
		return Int
	}
	if _, ok := nonFinite(text); ok {
		return Float
	}
	if strings.Trim(text, "0123456789abcdefABCDEFxXoO_+-.") != "" {
		return String
	}
	if _, ok := parseInt(text); ok {
		return Int
	}
	if _, ok := parseFloat(text); ok {
		return Float
	}
	return String
}

// OldBool reads the words that were booleans in YAML 1.1, and still are to kubectl.
func OldBool(text string) (value, ok bool) {
	switch text {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// AsOldBool returns an unquoted yes, no, on or off as a boolean, and any other node as it is.
func (n *Node) AsOldBool() *Node {
	if value, ok := OldBool(n.Value); ok && n.Kind == String && n.Style == Plain {
		return &Node{Kind: Bool, Value: strconv.FormatBool(value), Pos: n.Pos}
	}
	return n
}

// IsTrue reports whether n is the boolean true.
func (n *Node) IsTrue() bool {
	return n != nil && n.Kind == Bool && strings.EqualFold(n.Value, "true")
}

// Canonical returns the one spelling that a scalar has in the output: 31 for
// 0x1F, 1 for 1.0, null for a blank. Strings come as they are, without quotes.
func (n *Node) Canonical() string {
	switch n.Kind {
	case Null:
		return "null"
	case Bool:
		return strconv.FormatBool(n.IsTrue())
	case Int, Float:
		if isDecimal(n.Value) {
			return n.Value
		}
		if text, ok := parseInt(n.Value); ok {
			return text
		}
		// A whole number prints as an integer if it fits one.
		number := n.Float()
		if text, ok := parseInt(strconv.FormatFloat(number, 'f', -1, 64)); ok {
			return text
		}
		return strconv.FormatFloat(number, 'g', -1, 64)
	default:
		return n.Value
	}
}

// Float returns the value of a number.
func (n *Node) Float() float64 {
	if number, ok := nonFinite(n.Value); ok {
		return number
	}
	text, ok := parseInt(n.Value)
	if !ok {
		text = n.Value
	}
	number, _ := parseFloat(text)
	return number
}

// IsFinite reports whether n is anything but an infinity or NaN, which JSON cannot hold.
func (n *Node) IsFinite() bool {
	_, special := nonFinite(n.Value)
	return n.Kind != Float || !special
}

// isDecimal reports whether text is an integer in its canonical spelling that surely fits 64 bits.
func isDecimal(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	if digits == "" || len(digits) > 18 || digits[0] == '0' && text != "0" {
		return false
	}
	for i := range len(digits) {
		if digits[i] < '0' || digits[i] > '9' {
			return false
		}
	}
	return true
}

// parseInt returns a signed or unsigned 64-bit integer of any base in decimal.
func parseInt(text string) (decimal string, ok bool) {
	if strings.Contains(text, ".") {
		return "", false
	}
	text = strings.ReplaceAll(text, "_", "")
	if signed, err := strconv.ParseInt(text, 0, 64); err == nil {
		return strconv.FormatInt(signed, 10), true
	}
	unsigned, err := strconv.ParseUint(text, 0, 64)
	return strconv.FormatUint(unsigned, 10), err == nil
}

func parseFloat(text string) (float64, bool) {
	if !strings.HasPrefix(text, ".") {
		text = strings.ReplaceAll(text, "_", "")
	}
	if strings.Trim(text, "0123456789eE+-._") != "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

func nonFinite(text string) (float64, bool) {
	switch text {
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	}
	return 0, false
}
