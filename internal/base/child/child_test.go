package child

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

type note struct {
	Do   string
	File []byte
}

func (n *note) Files() []*[]byte { return []*[]byte{&n.File} }

func workers() []Worker {
	return []Worker{{"usual", time.Minute, 64 << 20}, {"hurried", 200 * time.Millisecond, 0}}
}

func TestMain(m *testing.M) {
	for _, w := range workers() {
		if slices.Contains(os.Args, w.Command) {
			var request note
			Serve(w, &request, func(progress func(int)) Message { return obey(request, progress) })
		}
	}
	if slices.Contains(os.Args, "unstartable") {
		_, _ = os.Stderr.WriteString("fatal error: out of memory\n")
		os.Exit(2)
	}
	m.Run()
}

func obey(request note, progress func(int)) *note {
	switch request.Do {
	case "panic":
		panic("planted")
	case "hang":
		time.Sleep(time.Hour)
	case "grow":
		kept := bytes.Repeat([]byte{1}, 128<<20)
		time.Sleep(time.Hour)
		return &note{File: kept}
	}
	progress(40)
	progress(40)
	progress(90)
	return &note{Do: os.Getenv("SECRET"), File: bytes.ToUpper(request.File)}
}

func TestAReplyAndProgressComeBack(t *testing.T) {
	t.Setenv("SECRET", "x")
	var reply note
	var seen []int
	err := workers()[0].Call(t.Context(), &note{File: []byte("abc")}, &reply, func(percent int) { seen = append(seen, percent) })
	if err != nil || string(reply.File) != "ABC" || reply.Do != "" || !slices.Equal(seen, []int{40, 90}) {
		t.Error(reply, seen, err)
	}
}

func TestEachEndIsToldApart(t *testing.T) {
	usual, hurried := workers()[0], workers()[1]
	err := usual.Call(t.Context(), &note{Do: "panic"}, &note{}, nil)
	if !errors.Is(err, ErrCrashed) || !strings.Contains(err.Error(), "planted") {
		t.Error(err)
	}
	if err := usual.Call(t.Context(), &note{Do: "grow"}, &note{}, nil); !errors.Is(err, ErrMemory) {
		t.Error(err)
	}
	if err := hurried.Call(t.Context(), &note{Do: "hang"}, &note{}, nil); !errors.Is(err, ErrTime) {
		t.Error(err)
	}
	err = Worker{Command: "unstartable"}.Call(t.Context(), &note{}, &note{}, nil)
	if err == nil || errors.Is(err, ErrMemory) || !strings.Contains(err.Error(), "cannot start") {
		t.Error(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := usual.Call(ctx, &note{Do: "hang"}, &note{}, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}
