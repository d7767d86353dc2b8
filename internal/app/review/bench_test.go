package review

import (
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taualign/taualign/annotation"
)

// BenchmarkMove times the round trip of moving a boundary in a 10 s file, realigning included,
// and in an hour-long one, whose record takes longer to write.
func BenchmarkMove(b *testing.B) {
	b.Run("10s", func(b *testing.B) { benchmarkMove(b, 1) })
	b.Run("1h", func(b *testing.B) { benchmarkMove(b, 357) })
}

func benchmarkMove(b *testing.B, rounds int) {
	c := serve(b, Settings{Dir: repeatedFolder(b, []string{"leisure", "austen"}, rounds)})
	w := c.open("long")
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		from, began := w.phones()[1+i%(len(w.phones())-2)].Start, time.Now()
		moved := c.edit("long", edit{Action: "move", Tier: w.tierOf(annotation.PhoneTier), At: from, To: from + 0.03})
		times = append(times, time.Since(began))
		if moved.Note != "" {
			b.Fatal(moved.Note)
		}
		b.StopTimer()
		c.edit("long", edit{Action: "undo"})
		b.StartTimer()
	}
	b.ReportMetric(slices.Max(times).Seconds()*1000, "worst-ms")
}

// BenchmarkOpen times the three requests that show a file other than those opened last.
func BenchmarkOpen(b *testing.B) {
	for _, size := range []struct {
		name   string
		rounds int
	}{{"10s", 1}, {"1h", 357}} {
		b.Run(size.name, func(b *testing.B) {
			c := serve(b, Settings{Dir: repeatedFolder(b, []string{"leisure", "austen"}, size.rounds)})
			c.edit("long", edit{Action: "save"})
			for f := c.server.library.find("long"); b.Loop(); {
				f.recent.Store(false)
				f.mutex.Lock()
				f.release()
				for _, route := range []string{"file?id=long&end=60", "audio?id=long&end=8", "spectrogram?id=long&end=3"} {
					if status, body := c.call("/api/"+route, nil); status != http.StatusOK {
						b.Fatalf("%s", body)
					}
				}
			}
		})
	}
}

// BenchmarkAlignLoad sends 1,000 requests, 16 at a time, checks each answer,
// and reports the live heap after the first 200 and after them all.
func BenchmarkAlignLoad(b *testing.B) {
	c := serve(b, Settings{Dir: b.TempDir()})
	reportHeap := func(name string) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		b.ReportMetric(float64(stats.HeapAlloc)/1e6, name)
	}
	for b.Loop() {
		busy := alignMany(c, 200, 16)
		reportHeap("MB-at-200")
		busy += alignMany(c, 800, 16)
		reportHeap("MB-at-1000")
		b.ReportMetric(float64(busy), "busy")
	}
}

// BenchmarkCorrectWord times the round trip of correcting a word in a 20-minute file.
func BenchmarkCorrectWord(b *testing.B) {
	c := serve(b, Settings{Dir: repeatedFolder(b, []string{"austen"}, 400)})
	c.ready("long")
	route := fileRoute("long") + "&start=600&end=615"
	w := answerOf[window](c, route, edit{Action: "save"})
	words := w.words()[2:14]
	text := strings.Replace(strings.Join(spokenLabels(words), " "), "young", "old", 1)
	for b.Loop() {
		answerOf[window](c, route, edit{Action: "text", Tier: w.tierOf(annotation.WordTier), At: words[0].Start, To: words[11].End, Text: text})
		b.StopTimer()
		answerOf[window](c, route, edit{Action: "undo"})
		b.StartTimer()
	}
}
