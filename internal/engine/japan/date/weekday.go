package date

import (
	"strings"
	"time"
)

// WeekdayKanji returns the one-character name of a weekday, such as 月.
func WeekdayKanji(w time.Weekday) string {
	return [...]string{"日", "月", "火", "水", "木", "金", "土"}[w]
}

// ParseWeekday reads 月, 月曜, 月曜日, Monday or Mon.
func ParseWeekday(s string) (time.Weekday, bool) {
	s = Fold(s)
	for w := time.Sunday; w <= time.Saturday; w++ {
		rest, isKanji := strings.CutPrefix(s, WeekdayKanji(w))
		if isKanji && (rest == "" || rest == "曜" || rest == "曜日") || abbreviates(s, w.String()) {
			return w, true
		}
	}
	return 0, false
}

// abbreviates reports whether word is an English name or at least its first three letters.
func abbreviates(word, name string) bool {
	word = strings.TrimSuffix(word, ".")
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}
