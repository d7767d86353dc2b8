package lexicon

import "strings"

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
	names := unitNames(key)
	return union(names.plural(), names.singular())
}

// unitNames takes a folded symbol, so m is a meter and ms a millisecond in either case.
func unitNames(key string) noun {
	switch key {
	case "%":
		return "percent"
	case "‰":
		return "per mill"
	case "°":
		return "degree+"
	case "°c":
		return "degree+ celsius|degree+|degree+ c.|degree+ centigrade"
	case "°f":
		return "degree+ fahrenheit|degree+|degree+ f."
	case "km":
		return "kilometer+"
	case "m":
		return "meter+"
	case "cm":
		return "centimeter+"
	case "mm":
		return "millimeter+"
	case "μm":
		return "micro meter+|micron+"
	case "nm":
		return "nanometer+"
	case "mi":
		return "mile+"
	case "yd", "yds":
		return "yard+"
	case "ft":
		return "foot/feet"
	case "in":
		return "inch+"
	case "m2":
		return "square meter+"
	case "km2":
		return "square kilometer+"
	case "m3":
		return "cubic meter+"
	case "ha":
		return "hectare+"
	case "kg":
		return "kilogram+|kilo+"
	case "g":
		return "gram+"
	case "mg":
		return "milligram+"
	case "μg", "mcg":
		return "micro gram+"
	case "lb", "lbs":
		return "pound+"
	case "oz":
		return "ounce+"
	case "l":
		return "liter+"
	case "ml":
		return "milliliter+"
	case "gal":
		return "gallon+"
	case "tsp":
		return "teaspoon+"
	case "tbsp":
		return "tablespoon+"
	case "h", "hr", "hrs":
		return "hour+"
	case "min", "mins":
		return "minute+"
	case "s", "sec", "secs":
		return "second+"
	case "ms":
		return "millisecond+"
	case "yr", "yrs":
		return "year+"
	case "mph":
		return "mile+ per hour|mile+ an hour"
	case "km/h", "kph", "kmh":
		return "kilometer+ per hour|kilometer+ an hour"
	case "m/s":
		return "meter+ per second"
	case "rpm":
		return "r. p. m.|revolution+ per minute"
	case "hz":
		return "hertz"
	case "khz":
		return "kilo hertz"
	case "mhz":
		return "megahertz"
	case "ghz":
		return "gigahertz"
	case "db":
		return "decibel+|d. b."
	case "v":
		return "volt+"
	case "w":
		return "watt+"
	case "kw":
		return "kilowatt+"
	case "mw":
		return "megawatt+"
	case "kwh":
		return "kilowatt hour+"
	case "kb":
		return "kilobyte+|k."
	case "mb":
		return "megabyte+|meg+"
	case "gb":
		return "gigabyte+|gig+"
	case "tb":
		return "terra byte+"
	case "kcal":
		return "calorie+"
	case "p":
		return "pence|p."
	case "usd":
		return "dollar+|u. s. dollar+|u. s. d."
	case "eur":
		return "euro+"
	case "gbp":
		return "pound+"
	}
	return ""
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
	if sign := firstRune(key); isCurrency(sign) && key == string(sign) {
		return union(currency(sign).plural(), currency(sign).singular())
	}
	return nil
}

func currency(sign rune) noun {
	switch sign {
	case '$':
		return "dollar+"
	case '£':
		return "pound+"
	case '€':
		return "euro+"
	case '¥':
		return "yen|yuan"
	case '₹':
		return "rupee+"
	case '₽':
		return "ruble+"
	case '₩':
		return "won"
	case '¢':
		return "cent+"
	}
	return ""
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
