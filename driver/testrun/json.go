package testrun

import (
	"cmp"
	"encoding/json"
	"io"
	"math"
)

const schemaVersion = 2

// JSONReporter writes the event lines of `sfn test --json`.
type JSONReporter struct {
	Out    io.Writer
	Output io.Writer // takes what the tests print
}

type object = map[string]any

func (r *JSONReporter) emit(event string, fields object) {
	// Maps are written in key order, and readers that grep expect the event's kind first.
	rest, _ := json.Marshal(fields) // strings and finite numbers always encode
	_, _ = io.WriteString(r.Out, `{"event":"`+event+`",`+string(rest[1:])+"\n")
}

// Start implements Reporter.
func (r *JSONReporter) Start(tests int) {
	r.emit("start", object{"total": tests, "schema_version": schemaVersion})
}

// Result implements Reporter.
func (r *JSONReporter) Result(result Result) {
	_, _ = io.WriteString(r.Output, result.Output)
	block := result.Block
	if block.Hook != "" {
		if result.Status == Fail {
			r.emit("hook", object{
				"hook": block.Hook, "test": result.After, "file": result.File.Path, "status": Fail, "message": result.placedMessage(),
			})
		}
		return
	}
	fields := object{
		"name": block.Name, "file": result.File.Path, "line": block.Line, "status": result.Status,
		"duration_ms": result.Duration.Milliseconds(), "effects": append([]string{}, block.Effects...),
	}
	if result.Status != Pass {
		fields["assertion"] = assertion(result)
	}
	r.emit("test", fields)
}

func assertion(result Result) object {
	at := result.Assertion
	return object{"file": cmp.Or(at.File, result.File.Path), "line": at.Line, "col": at.Column, "message": result.Message}
}

// FileDone implements Reporter.
func (*JSONReporter) FileDone(*File, Tally) {}

// Done implements Reporter.
func (r *JSONReporter) Done(total Tally) {
	rate := math.Floor(1e4*float64(total.CacheHits)/float64(max(1, total.CacheHits+total.CacheMisses))) / 1e4
	r.emit("summary", object{
		"passed": total.Passed, "failed": total.Failed, "skipped": total.Skipped, "duration_ms": total.Duration.Milliseconds(),
		"cache": object{"test_bin_hits": total.CacheHits, "test_bin_misses": total.CacheMisses, "test_bin_hit_rate": rate},
	})
}
