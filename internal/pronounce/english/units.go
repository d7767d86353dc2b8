package english

import (
	"strings"

	"github.com/taualign/taualign/internal/text/spelling"
)

// A noun is the names of a unit, with "|" between them; "+" marks where the
// plural's s goes, and "/" parts an irregular singular from its plural.
type noun string

func (n noun) singular() []string { return n.forms(0, "") }
func (n noun) plural() []string   { return n.forms(1, "'s") }

func (n noun) forms(which int, ending string) []string {
	if n == "" {
		return nil
	}
	var forms []string
	for name := range strings.SplitSeq(string(n), "|") {
		irregular := strings.Split(name, "/")
		forms = append(forms, strings.Replace(irregular[min(which, len(irregular)-1)], "+", ending, 1))
	}
	return forms
}

// unit reads a unit after any number; "a 5 km run" has the singular.
func unit(key string) []string {
	names := unitNames[key]
	return union(names.plural(), names.singular())
}

// unitNames goes by folded symbols, so m is a meter and ms a millisecond in either case.
var unitNames = map[string]noun{
	"%": "percent", "‰": "per mill",
	"°": "degree+", "°c": "degree+ celsius|degree+|degree+ c.|degree+ centigrade",
	"°f": "degree+ fahrenheit|degree+|degree+ f.",
	"km": "kilometer+", "m": "meter+", "cm": "centimeter+", "mm": "millimeter+", "μm": "micro meter+|micron+",
	"nm": "nanometer+", "mi": "mile+", "yd": "yard+", "yds": "yard+", "ft": "foot/feet", "in": "inch+",
	"m2": "square meter+", "km2": "square kilometer+", "m3": "cubic meter+", "ha": "hectare+",
	"kg": "kilogram+|kilo+", "g": "gram+", "mg": "milligram+", "μg": "micro gram+", "mcg": "micro gram+",
	"lb": "pound+", "lbs": "pound+", "oz": "ounce+",
	"l": "liter+", "ml": "milliliter+", "gal": "gallon+", "tsp": "teaspoon+", "tbsp": "tablespoon+",
	"h": "hour+", "hr": "hour+", "hrs": "hour+", "min": "minute+", "mins": "minute+",
	"s": "second+", "sec": "second+", "secs": "second+", "ms": "millisecond+", "yr": "year+", "yrs": "year+",
	"mph":  "mile+ per hour|mile+ an hour",
	"km/h": "kilometer+ per hour|kilometer+ an hour", "kph": "kilometer+ per hour|kilometer+ an hour", "kmh": "kilometer+ per hour|kilometer+ an hour",
	"m/s": "meter+ per second", "rpm": "r. p. m.|revolution+ per minute",
	"hz": "hertz", "khz": "kilo hertz", "mhz": "megahertz", "ghz": "gigahertz", "db": "decibel+|d. b.",
	"v": "volt+", "w": "watt+", "kw": "kilowatt+", "mw": "megawatt+", "kwh": "kilowatt hour+",
	"kb": "kilobyte+|k.", "mb": "megabyte+|meg+", "gb": "gigabyte+|gig+", "tb": "terra byte+",
	"kcal": "calorie+",
	"p":    "pence|p.", "usd": "dollar+|u. s. dollar+|u. s. d.", "eur": "euro+", "gbp": "pound+",
}

// scale reads the multiplier of an amount, as in $5m.
func scale(key string) string {
	switch key {
	case "k", "thousand":
		return "thousand"
	case "m", "mn", "million":
		return "million"
	case "b", "bn", "billion":
		return "billion"
	case "tn", "trillion":
		return "trillion"
	}
	return ""
}

// symbol reads a sign that is spoken.
func symbol(key string) []string {
	switch key {
	case "&":
		return either("and")
	case "+":
		return either("plus")
	case "=":
		return either("equals", "is")
	case "@":
		return either("at")
	case "×":
		return either("times", "by")
	case "÷":
		return either("divided by")
	case "±":
		return either("plus or minus")
	case "#":
		return either("number")
	case "§":
		return either("section")
	case "%", "‰", "°":
		return unit(key)
	}
	if sign := spelling.FirstRune(key); spelling.IsCurrency(sign) && key == string(sign) {
		return union(currencies[sign].plural(), currencies[sign].singular())
	}
	return nil
}

var currencies = map[rune]noun{
	'$': "dollar+", '£': "pound+", '€': "euro+", '¥': "yen|yuan", '₹': "rupee+", '₽': "ruble+", '₩': "won",
	'¢': "cent+",
}

// smallChange names a number of hundredths of a currency.
func smallChange(sign rune, count int64) []string {
	names := noun("cent+")
	if sign == '£' {
		names = "penny/pence|p."
	}
	if count == 1 {
		return names.singular()
	}
	return names.plural()
}
