package cgi

import (
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// ErrorLog writes to the web server's error log, which is standard error.
type ErrorLog struct {
	mu    sync.Mutex
	later io.Writer
}

func (l *ErrorLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.later != nil {
		return l.later.Write(p)
	}
	return os.Stderr.Write(p)
}

// HangUp ends the request for the web server, which waits until standard output
// and standard error are closed, and until the whole body has been read or
// standard input is closed. From then on the log goes to later.
//
// Apache answers the hang-up with SIGTERM at once, and with SIGKILL three seconds
// later. The first is caught, so that those seconds can be used. Ignoring it would
// pass on to child processes.
func (l *ErrorLog) HangUp(later io.Writer) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.later = later
	for _, stream := range []**os.File{&os.Stdin, &os.Stdout, &os.Stderr} {
		(*stream).Close()
		// The freed descriptor is taken at once, or else a database could get it,
		// and a crash report would be written into that.
		if null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0); err == nil {
			*stream = null
		}
	}
}
