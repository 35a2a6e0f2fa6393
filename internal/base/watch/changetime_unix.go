//go:build unix

package watch

import "golang.org/x/sys/unix"

// changeTime tells apart files that a copy gave one size and modification time.
func changeTime(path string) int64 {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return 0
	}
	return stat.Ctim.Nano()
}
