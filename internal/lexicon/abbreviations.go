package lexicon

// The tables are switches, which cost nothing at start.

// abbreviation reads one that is no English word, so that a full stop after it is its own.
func abbreviation(key string) []string {
	switch key {
	case "mr":
		return either("mister")
	case "mrs":
		return either("missus", "mrs")
	case "ms":
		return either("ms")
	case "messrs":
		return either("messrs")
	case "mme":
		return either("madame")
	case "mlle":
		return either("mademoiselle")
	case "dr":
		return either("doctor", "drive")
	case "drs":
		return either("doctors")
	case "st":
		return either("saint", "street")
	case "prof":
		return either("professor")
	case "capt":
		return either("captain")
	case "lt", "lieut":
		return either("lieutenant", "left tenant")
	case "sgt":
		return either("sergeant")
	case "cpl":
		return either("corporal")
	case "pvt":
		return either("private")
	case "cmdr", "cdr":
		return either("commander")
	case "adm":
		return either("admiral")
	case "supt":
		return either("superintendent")
	case "msgr":
		return either("monsignor")
	case "fr":
		return either("father")
	case "jr":
		return either("junior")
	case "sr":
		return either("senior", "sister")
	case "esq":
		return either("esquire")
	case "mt":
		return either("mount")
	case "ft":
		return either("feet", "foot", "fort")
	case "ave":
		return either("avenue")
	case "blvd":
		return either("boulevard")
	case "rd":
		return either("road")
	case "hwy":
		return either("highway")
	case "ln":
		return either("lane")
	case "sq":
		return either("square")
	case "bldg":
		return either("building")
	case "dept":
		return either("department")
	case "govt":
		return either("government")
	case "univ":
		return either("university")
	case "assn":
		return either("association")
	case "asst":
		return either("assistant")
	case "bros":
		return either("brothers")
	case "co":
		return either("company", "county")
	case "corp":
		return either("corporation")
	case "inc":
		return either("incorporated")
	case "ltd":
		return either("limited")
	case "etc":
		return either("et cetera")
	case "vs":
		return either("versus")
	case "viz":
		return either("namely")
	case "cf":
		return either("compare", "c. f.")
	case "approx":
		return either("approximately")
	case "misc":
		return either("miscellaneous")
	case "pp":
		return either("pages")
	case "vol":
		return either("volume")
	case "vols":
		return either("volumes")
	case "ch":
		return either("chapter")
	case "feb":
		return either("february")
	case "apr":
		return either("april")
	case "jul":
		return either("july")
	case "aug":
		return either("august")
	case "sep", "sept":
		return either("september")
	case "oct":
		return either("october")
	case "nov":
		return either("november")
	case "dec":
		return either("december")
	case "tue", "tues":
		return either("tuesday")
	case "thu", "thur", "thurs":
		return either("thursday")
	case "fri":
		return either("friday")
	}
	return nil
}

// title reads one that is also a word, and needs its capital and full stop.
func title(key string) []string {
	switch key {
	case "gen":
		return either("general", "genesis")
	case "col":
		return either("colonel")
	case "maj":
		return either("major")
	case "rev":
		return either("reverend", "revelation")
	case "hon":
		return either("honorable")
	case "gov":
		return either("governor")
	case "sen":
		return either("senator")
	case "rep":
		return either("representative")
	case "pres":
		return either("president")
	case "jan":
		return either("january")
	case "mar":
		return either("march")
	case "jun":
		return either("june")
	case "mon":
		return either("monday")
	case "wed":
		return either("wednesday")
	case "sat":
		return either("saturday")
	}
	return nil
}

// numberLabel reads one that stands before a number, as in "No. 5".
func numberLabel(key string) []string {
	switch key {
	case "no":
		return either("number")
	case "nos":
		return either("numbers")
	case "p":
		return either("page")
	case "fig":
		return either("figure")
	case "figs":
		return either("figures")
	case "art":
		return either("article")
	case "chap":
		return either("chapter")
	case "sec":
		return either("section")
	case "eq":
		return either("equation")
	case "op":
		return either("opus")
	case "apt":
		return either("apartment")
	case "ext":
		return either("extension")
	case "est":
		return either("established")
	case "c", "ca":
		return either("circa")
	case "v":
		return either("versus", "verse")
	}
	return nil
}

// shortForm reads those that have a mark of their own.
func shortForm(key string) []string {
	switch key {
	case "e.g.", "e.g":
		return either("e. g.", "for example")
	case "i.e.", "i.e":
		return either("i. e.", "that is")
	case "&c":
		return either("et cetera")
	case "w/o":
		return either("without")
	case "c/o":
		return either("care of")
	case "n/a":
		return either("n. a.", "not applicable")
	case "'twere":
		return either("twer")
	case "'twill":
		return either("twill")
	case "'twould":
		return either("twould")
	case "'ere":
		return either("ear")
	case "'im":
		return either("im")
	case "'n'":
		return either("an")
	case "an'":
		return either("an")
	}
	return nil
}
