package app

import (
	"context"
	"errors"
	"math"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

func (s *Site) configureLimits(context.Context) error {
	limits := s.Config.Limits
	s.options.Limits = madoguchi.Limits{Off: limits.Rate == config.Rate{}, Rate: madoguchi.Rate(limits.Rate)}
	for _, entry := range limits.Ranges {
		pool := madoguchi.Pool{Name: entry.Key, Prefixes: prefixesOf(entry.Addresses), Rate: madoguchi.Rate(entry.Rate)}
		if entry.Rate == (config.Rate{}) {
			pool.Rate = madoguchi.Rate{Calls: math.MaxInt32 / 100, Per: time.Second} // more than any machine answers
		}
		if entry.File != "" {
			pool.Prefixes = append(pool.Prefixes, s.publishedRange(entry)...)
		} else if len(pool.Prefixes) == 0 {
			builtIn := madoguchi.NewServer(madoguchi.Options{}).Listing().Options().Limits.Pools
			i := slices.IndexFunc(builtIn, func(p madoguchi.Pool) bool { return p.Name == entry.Key })
			if i < 0 {
				return entry.Errorf("`addresses` or `file` is missing", "`addresses` か `file` が必要です")
			}
			pool.Prefixes = builtIn[i].Prefixes
		}
		s.options.Limits.Pools = append(s.options.Limits.Pools, pool)
	}
	return nil
}

// publishedRange returns the addresses in a range's file. The file is
// downloaded again and again, and one bad download must not close the shop: it
// is reported, and those addresses are counted one by one meanwhile.
func (s *Site) publishedRange(entry config.Range) []netip.Prefix {
	s.Watch(string(entry.File))
	prefixes, err := readPrefixes(string(entry.File))
	if err != nil {
		const (
			en = "The file of the range %q cannot be read, so its addresses have the usual rate."
			ja = "アドレス範囲 %q のファイルを読み込めないため、通常の回数制限を適用しています。"
		)
		s.Notice(en, ja, entry.Key)
		s.Health(func(_ context.Context, r *check.Report) {
			r.Fail("limits", en, ja, entry.Key).Fix("Download it again.", "ファイルをもう一度ダウンロードしてください。").Because(err)
		})
	}
	return prefixes
}

// readPrefixes reads the form in which OpenAI publishes its addresses.
func readPrefixes(path string) ([]netip.Prefix, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var published struct {
		Prefixes []struct {
			V4 netip.Prefix `json:"ipv4Prefix"`
			V6 netip.Prefix `json:"ipv6Prefix"`
		} `json:"prefixes"`
	}
	if err := json.Unmarshal(text, &published); err != nil {
		return nil, err
	}
	var prefixes []netip.Prefix
	for _, entry := range published.Prefixes {
		prefixes = append(prefixes, entry.V4, entry.V6)
	}
	prefixes = slices.DeleteFunc(prefixes, func(p netip.Prefix) bool { return !p.IsValid() })
	if len(prefixes) == 0 {
		return nil, errors.New(`it has no "ipv4Prefix" or "ipv6Prefix" under "prefixes"`)
	}
	return prefixes, nil
}
