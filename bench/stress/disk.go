package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// fillTheDisk keeps the state folder on a small tmpfs, and fills that for a while.
func fillTheDisk(s *shop) (string, error) {
	const size = 32 << 20
	disk := s.path("disk")
	if err := os.Mkdir(disk, 0o700); err != nil {
		return "", err
	}
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", fmt.Sprint("size=", size), "tmpfs", disk).CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot mount a tmpfs: %w: %s", err, out)
	}
	s.cleanups = append(s.cleanups, func() { _ = exec.Command("umount", disk).Run() })
	if err := s.open(noRateLimit + "state: disk/state"); err != nil {
		return "", err
	}
	filler := s.path("disk/filler")
	return s.endure(outage{
		lasts: 15 * time.Second,
		begin: func() error {
			if os.WriteFile(filler, make([]byte, size), 0o600) == nil {
				return errors.New("the disk did not fill")
			}
			// A new table must be served, although its index cannot be saved.
			return errors.Join(s.reload(1), s.reload(2))
		},
		end: func() error { return os.Remove(filler) },
		dependent: func() error {
			if err := s.submit(s.overREST); err != nil {
				return err
			}
			return transport(s.overREST).expect("create_pdf", words{"markdown": "ご案内"}, ".pdf")
		},
	})
}
