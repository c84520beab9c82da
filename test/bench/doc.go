// Package bench measures how fast the engine loads and ticks trees. testdata/README.md describes the workloads.
//
//	go test -run '^$' -bench . ./test/bench
package bench
