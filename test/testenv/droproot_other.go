//go:build !unix

package testenv

import "os/exec"

// DropRoot does nothing where there is no root.
func DropRoot(*exec.Cmd) error { return nil }
