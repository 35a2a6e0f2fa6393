// Package stack spares a new goroutine the cost of growing its stack step by step.
package stack

// frameSize makes the runtime choose a stack of 8 KiB, which a usual call fits in.
const frameSize = 5 << 10

// Grow is for the first line of a goroutine that runs one call. The runtime
// enlarges a stack by copying it frame by frame, which is quick while there are
// no frames. Deep inside the call, it would take a quarter of the call's time.
//
//go:noinline
func Grow() {
	var frame [frameSize]byte
	keep(frame[:])
}

// keep stops the compiler from dropping the frame.
//
//go:noinline
func keep([]byte) {}
