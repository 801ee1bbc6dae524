package file

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
)

// nameWords splits a file's name, in lower case and less its extension, at
// everything but letters, digits and decimal points.
func nameWords(name string) []string {
	base := []rune(strings.ToLower(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))))
	for i, r := range base {
		point := r == '.' && i > 0 && i+1 < len(base) && unicode.IsDigit(base[i-1]) && unicode.IsDigit(base[i+1])
		if !point && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			base[i] = ' '
		}
	}
	return strings.Fields(string(base))
}

// isGqrx reports whether a name reads gqrx_DATE_TIME_CENTRE_RATE_fc.
func isGqrx(words []string) bool {
	return len(words) >= 6 && words[len(words)-6] == "gqrx" && words[len(words)-1] == "fc"
}

// tuningInName reads the sample rate and centre frequency from a name such as
// x_433.92M_2048k.cu8. As in rtl_433, a bare k marks the rate and a bare M the
// centre, while Hz marks a centre and sps a rate. Either is 0 if the name does
// not settle it.
func tuningInName(name string) (rate, centre float64) {
	words := nameWords(name)
	if isGqrx(words) {
		words = []string{words[len(words)-3] + "hz", words[len(words)-2] + "sps"}
	}
	var rates, bareRates, centres []float64
	for _, word := range words {
		digits := strings.TrimRightFunc(word, unicode.IsLetter)
		unit, exponent := word[len(digits):], ""
		if i := strings.IndexAny(unit, "kmg"); i == 0 {
			exponent = map[byte]string{'k': "e3", 'm': "e6", 'g': "e9"}[unit[0]]
			unit = unit[1:]
		}
		value, err := strconv.ParseFloat(digits+exponent, 64)
		switch {
		case err != nil || value <= 0:
		case unit == "sps":
			rates = append(rates, value)
		case unit == "" && exponent == "e3":
			bareRates = append(bareRates, value)
		case unit == "hz" || unit == "" && exponent != "":
			centres = append(centres, value)
		}
	}
	if len(rates) == 0 {
		rates = bareRates
	}
	if len(rates) == 1 {
		rate = rates[0]
	}
	if len(centres) == 1 {
		centre = centres[0]
	}
	return rate, centre
}
