package document

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// decimal captures the sign, whole part, fraction and exponent of a number.
	// A leading zero is left out, since it may mean octal.
	decimal = regexp.MustCompile(`^([-+]?)(0|[1-9][0-9]*)?(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]+))?$`)

	// integer matches the numbers that every dialect turns into the same key.
	integer = regexp.MustCompile(`^(0|-?[1-9][0-9]*)$`)

	// dialectal matches plain scalars that some YAML parser takes for something
	// other than a string.
	dialectal = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
		`y|n|yes|no|on|off|true|false|null|<<|=`,
		`[-+]?\.(inf|nan)`,
		`[-+]?0[box][0-9a-f_]+`,
		`[-+]?([0-9][0-9_]*(:[0-5]?[0-9])*(\.[0-9_]*)?|\.[0-9_]+)(e[-+]?[0-9]+)?`,
		`[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([t \t]+[0-9]{1,2}:.*)?`,
	}, "|") + `)$`)
)

// plainScalar reads an unquoted scalar, of YAML or of JSON.
func plainScalar(text string) *value {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return newScalar(kindNull, "")
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return newScalar(kindBool, strings.ToLower(text))
	}
	if number, ok := canonicalNumber(text); ok {
		return newScalar(kindNumber, number)
	}
	if dialectal.MatchString(text) {
		return newScalar(kindSpelling, text)
	}
	return newScalar(kindString, text)
}

// canonicalNumber spells a decimal as its significant digits and an exponent.
// That is exact where float64 is not, and never expands 1e999999999.
func canonicalNumber(text string) (string, bool) {
	parts := decimal.FindStringSubmatch(text)
	if parts == nil || parts[2]+parts[3] == "" {
		return "", false
	}
	sign, whole, fraction := strings.TrimPrefix(parts[1], "+"), parts[2], parts[3]

	var exponent int64
	if parts[4] != "" {
		// 62 bits leave room for the shift below.
		var err error
		if exponent, err = strconv.ParseInt(parts[4], 10, 62); err != nil {
			return "", false
		}
	}

	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0", true
	}
	exponent += int64(len(digits) - len(significant) - len(fraction))
	return sign + significant + "e" + strconv.FormatInt(exponent, 10), true
}
