package site

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/logfile"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/cgi"
)

const detachedWait = 500 * time.Millisecond

// HangUp ends a CGI request before its process ends. That is for slow work only:
// when a process outlives its reply, Apache sleeps for 47 ms before it reads the
// connection's next request.
func (b *Builder) HangUp() {
	if stderr, ok := b.Stderr.(*cgi.ErrorLog); ok {
		stderr.HangUp(b.StateLog("error.log"))
	}
}

// RunDetached runs one of the program's commands, such as work --once, in a
// process that the web server does not end. Some web servers hold the reply until
// this process exits, so it waits for the command for a moment only.
func (b *Builder) RunDetached(args ...string) error {
	ended, err := b.startDetached(args...)
	if err == nil {
		b.HangUp()
		select {
		case err = <-ended:
		case <-time.After(detachedWait):
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	return nil
}

func (b *Builder) startDetached(args ...string) (<-chan error, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, append([]string{args[0], "--config=" + b.Config.File}, args[1:]...)...)
	cgi.Detach(cmd)
	if log, err := b.StateLog("error.log").Open(); err == nil {
		defer log.Close()
		cmd.Stderr = log
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	return ended, nil
}

// StateLog returns a log file in the state folder, which rotates by itself.
func (b *Builder) StateLog(name string) logfile.File {
	return logfile.File{Path: filepath.Join(string(b.Config.State), name), MaxSize: 10 << 20, Keep: 5}
}
