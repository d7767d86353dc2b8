package english

import "cmp"

// Words that are typed short: abbreviations and clitics.

// abbreviations are no English words, so that a full stop after one is its own.
var abbreviations = map[string][]string{
	"mr": {"mister"}, "mrs": {"missus"}, "ms": {"~ms"}, "messrs": {"~messrs"}, "mme": {"madame"},
	"mlle": {"mademoiselle"}, "dr": {"doctor", "drive"}, "drs": {"doctors"}, "st": {"saint", "street"},
	"prof": {"professor"},
	"capt": {"captain"}, "lt": {"lieutenant", "~left tenant"}, "lieut": {"lieutenant", "~left tenant"},
	"sgt": {"sergeant"}, "cpl": {"corporal"}, "pvt": {"private"}, "cmdr": {"commander"}, "cdr": {"commander"},
	"adm": {"admiral"}, "supt": {"superintendent"},
	"msgr": {"monsignor"}, "fr": {"father"}, "jr": {"junior"}, "sr": {"senior", "sister"}, "esq": {"esquire"},
	"mt": {"mount"}, "ft": {"feet", "foot", "fort"}, "ave": {"avenue"}, "blvd": {"boulevard"}, "rd": {"road"},
	"hwy": {"highway"}, "ln": {"lane"}, "sq": {"square"}, "bldg": {"building"},
	"dept": {"department"}, "govt": {"government"}, "univ": {"university"}, "assn": {"association"},
	"asst": {"assistant"}, "bros": {"brothers"}, "co": {"company", "county"}, "corp": {"corporation"},
	"inc": {"incorporated"}, "ltd": {"limited"},
	"etc": {"et cetera"}, "vs": {"versus"}, "viz": {"namely"}, "cf": {"compare", "c. f."}, "approx": {"approximately"},
	"misc": {"miscellaneous"}, "pp": {"pages"}, "vol": {"volume"}, "vols": {"volumes"}, "ch": {"chapter"},
	"feb": {"february"}, "apr": {"april"}, "jul": {"july"}, "aug": {"august"},
	"sep": {"september"}, "sept": {"september"}, "oct": {"october"}, "nov": {"november"}, "dec": {"december"},
	"tue": {"tuesday"}, "tues": {"tuesday"}, "thu": {"thursday"}, "thur": {"thursday"}, "thurs": {"thursday"},
	"fri": {"friday"},
}

// titles are also words, and need their capital and full stop.
var titles = map[string][]string{
	"gen": {"general", "genesis"}, "col": {"colonel"}, "maj": {"major"}, "rev": {"reverend", "revelation"},
	"hon": {"honorable"}, "gov": {"governor"}, "sen": {"senator"}, "rep": {"representative"}, "pres": {"president"},
	"jan": {"january"}, "mar": {"march"}, "jun": {"june"}, "mon": {"monday"}, "wed": {"wednesday"}, "sat": {"saturday"},
}

// numberLabels stand before a number, as in "No. 5".
var numberLabels = map[string][]string{
	"no": {"number"}, "nos": {"numbers"}, "p": {"page"}, "fig": {"figure"}, "figs": {"figures"}, "art": {"article"},
	"chap": {"chapter"}, "sec": {"section"}, "eq": {"equation"}, "op": {"opus"}, "apt": {"apartment"},
	"ext": {"extension"}, "est": {"established"}, "c": {"circa"}, "ca": {"circa"}, "v": {"versus", "verse"},
}

// shortForms have a mark of their own.
var shortForms = map[string][]string{
	"e.g.": {"e. g.", "for example"}, "e.g": {"e. g.", "for example"},
	"i.e.": {"i. e.", "that is"}, "i.e": {"i. e.", "that is"}, "&c": {"et cetera"}, "w/o": {"without"},
	"c/o": {"care of"}, "n/a": {"n. a.", "not applicable"},
	"'twere": {"~twer"}, "'twill": {"~twill"}, "'twould": {"~twould"}, "'ere": {"~ear"}, "'im": {"~im"}, "'n'": {"~an"},
	"an'": {"~an"},
}

// Contractions that a tokeniser has split: he 's, ca n't, gon na.

// clitics have their phones, with "|" between variants.
var clitics = map[string]string{
	"'s": "Z|S|IH0 Z", "'d": "D|AH0 D|T", "'ll": "L|AH0 L", "'ve": "V|AH0 V|AH0", "'re": "ER0|R", "'m": "M|AH0 M",
	"n't": "N T|AH0 N T|N|AH0 N",
}

// splitWords have the phones of each half, where it is not said as it is alone.
var splitWords = map[[2]string][2]string{
	{"ca", "n't"}: {"K AE1"}, {"wo", "n't"}: {"W OW1"}, {"do", "n't"}: {"D OW1"}, {"sha", "n't"}: {"SH AE1"}, {"ai", "n't"}: {"EY1"},
	{"gon", "na"}: {"G AA1 N|G AH1 N", "AH0"}, {"wan", "na"}: {"W AA1 N", "AH0"}, {"got", "ta"}: {"G AA1 T", "AH0"},
}

// cliticPhones returns the variants of a clitic or its host, or "".
func cliticPhones(previous, key, next string) string {
	return cmp.Or(splitWords[[2]string{key, next}][0], splitWords[[2]string{previous, key}][1], clitics[key])
}
