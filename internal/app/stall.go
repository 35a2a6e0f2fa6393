package app

import (
	"bytes"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
)

// How long a config that looks cut short must stay the same. Deleting the last
// lines is an ordinary edit, so that waits less than half a line does.
const (
	cutInLineSettle = time.Minute
	cutAtLineSettle = 5 * time.Second
)

// stalled says how much longer a config must settle, and why. Half a config is
// often a valid one, and the missing half may be what kept tools private.
func stalled(path string, good, text []byte) (time.Duration, error) {
	settle := cutSettle(good, text)
	if settle == 0 {
		return 0, nil
	}
	age := time.Since(watch.Written(path))
	if age >= settle {
		return 0, nil
	}
	return settle - age, bilingual.Error(
		"%s: its end is missing, like an upload that stopped; it will be read if it stays so for %.0f seconds",
		"%s: 末尾がなく、アップロードの途中のようです。変化がなければ %.0f 秒後に読み込みます", path, settle.Seconds())
}

func cutSettle(good, text []byte) time.Duration {
	good = bytes.TrimRight(good, " \r\n")
	if len(text) >= len(good) {
		return 0
	}
	cutsLine := watch.BeginsLine(good, watch.LastLine(text))
	switch {
	case cutsLine && bytes.HasPrefix(good, text):
		return cutInLineSettle
	case cutsLine, bytes.HasPrefix(good, text) && 4*len(text) < 3*len(good):
		return cutAtLineSettle
	}
	return 0
}
