package modelfile

import (
	"os"
	"reflect"
	"testing"
)

func TestFormatOneMigratesWhole(t *testing.T) {
	for name, recipe := range map[string]Recipe{"neural": Neural, "paper": Paper} {
		file, err := os.ReadFile("../../../model/testdata/format-1-" + name + ".tau")
		if err != nil {
			t.Fatal(err)
		}
		old, err := Unmarshal(file)
		if err != nil || old.Version != 1 || old.Recipe != recipe {
			t.Fatalf("%s: got %+v, %v", name, old, err)
		}
		old.Language, old.Sections = "sw", map[string][]byte{"from a later release": {1, 2, 3}}
		file, err = old.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		migrated, err := Unmarshal(file)
		if err != nil {
			t.Fatal(err)
		}
		if (old.Dictionary == nil) != (migrated.Dictionary == nil) || old.Dictionary != nil && old.Dictionary.Len() != migrated.Dictionary.Len() {
			t.Errorf("%s: the dictionary changed", name)
		}
		old.Version, old.Dictionary = plainVersion, migrated.Dictionary
		if !reflect.DeepEqual(old, migrated) {
			t.Errorf("%s: it changed on the way to format %d", name, Version)
		}
	}
}
