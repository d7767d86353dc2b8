package annotation_test

import (
	"log"
	"os"
	"strings"

	"github.com/taualign/taualign/annotation"
)

func Example() {
	const htk = "2100000 2720000 HH He\n2720000 3340000 IY1\n"
	a, err := annotation.Read(strings.NewReader(htk), annotation.Lab, annotation.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := annotation.Write(os.Stdout, a, annotation.Table, annotation.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// start    end  word / phone
	// 0.210  0.334  He
	// 0.210  0.272    HH
	// 0.272  0.334    IY1
}
