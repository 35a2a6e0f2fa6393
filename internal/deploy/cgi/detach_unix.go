//go:build unix

package cgi

import (
	"os/exec"
	"syscall"
)

// Detach lets cmd outlive this process, which Apache kills once it has replied.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
