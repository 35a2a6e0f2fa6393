//go:build unix

package testenv

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// DropRoot hands a command and its folder to nobody, since database servers
// refuse to run as root.
func DropRoot(cmd *exec.Cmd) error {
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(cmd.Dir, nobody, nobody)
}
