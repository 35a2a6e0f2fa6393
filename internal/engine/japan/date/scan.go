package date

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// scan splits a folded date into its parts.
func scan(s string) (written, error) {
	if w, ok := scanEnglish(s); ok {
		return w, nil
	}
	for _, edo := range [...]string{"慶応", "慶應", "元治", "文久", "万延", "安政", "嘉永", "弘化", "天保"} { // those in old family registers
		if strings.HasPrefix(s, edo) {
			return written{}, errTooEarly()
		}
	}
	era, s := cutEra(s)
	if rest, ok := strings.CutPrefix(s, "元"); ok && era != 0 {
		if _, _, runsOn := cutNumber(rest); runsOn {
			return written{}, errUnreadable()
		}
		s = "1" + rest
	}
	if year, ok := strings.CutSuffix(s, "年元日"); ok {
		s = year + "年1月1日"
	}
	s, monthEnd := strings.CutSuffix(strings.Replace(s, "月末日", "月末", 1), "末")
	s, fiscal := strings.CutSuffix(s, "年度")
	parts, count, err := scanNumbers(s)
	if err != nil {
		return written{}, err
	}
	yearWidth := parts[0].width
	w := written{era, parts[0].value, parts[1].value, parts[2].value, [...]Precision{1: Year, 2: Month, 3: Day}[count]}
	if isPacked := yearWidth == len(s) && (era == 0 && yearWidth == len("20270104") || era != 0 && yearWidth == len("090104")); isPacked {
		w = written{era, w.year / 10000, w.year / 100 % 100, w.year % 100, Day}
		yearWidth -= len("0104")
	}
	switch {
	case era == 0 && yearWidth != 4, yearWidth > 4:
		return written{}, errAmbiguous()
	case era != 0 && count == 1 && yearWidth > 3 && yearWidth == len(s) && !fiscal: // R0901
		return written{}, errAmbiguous()
	case parts[1].width > 2, parts[2].width > 2, fiscal && w.precision != Year, monthEnd && w.precision != Month:
		return written{}, errUnreadable()
	case monthEnd:
		w.precision, w.day = Day, lastDay
	case fiscal:
		w.precision = FiscalYear
	}
	return w, nil
}

// scanNumbers reads up to three numbers: the year, the month and the day.
func scanNumbers(s string) (parts [3]number, count int, err error) {
	for i, marker := range [...]string{"年", "月", "日"} {
		n, rest, ok := cutNumber(s)
		if !ok {
			break
		}
		parts[i] = n
		s = strings.TrimLeft(rest, " ")
		if i == 0 && strings.HasPrefix(s, "月") {
			return parts, 0, errIncomplete()
		}
		if after, ok := strings.CutPrefix(s, marker); ok {
			s = strings.TrimLeft(after, " ")
		} else if r, size := utf8.DecodeRuneInString(s); strings.ContainsRune("-/.・", r) && (len(s) > size || r == '.') {
			s = strings.TrimLeft(s[size:], " ")
		} else if s == rest && s != "" {
			break
		}
		if s == "" {
			return parts, i + 1, nil
		}
	}
	return parts, 0, errUnreadable()
}

// cutEra reads a leading 令和, 令, reiwa or r.
func cutEra(s string) (Era, string) {
	if s == "" || s[0] <= '9' {
		return 0, s
	}
	for e := Meiji; e <= Reiwa; e++ {
		kanji, latin := e.String(), strings.ToLower(e.Latin())
		for _, name := range [...]string{kanji, kanji[:len("令")], latin, latin[:1]} {
			if rest, ok := strings.CutPrefix(s, name); ok {
				return e, strings.TrimLeft(rest, " .")
			}
		}
	}
	return 0, strings.TrimLeft(strings.TrimPrefix(s, "西暦"), " ")
}

// scanEnglish reads "january 4th, 2027", "4 jan 2027" and "may 2019".
func scanEnglish(s string) (written, bool) {
	if !strings.ContainsFunc(s, unicode.IsLower) {
		return written{}, false
	}
	words := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" ,-/", r) })
	words = slices.DeleteFunc(words, func(word string) bool { return word == "of" })
	w := written{precision: Day}
	if len(words) == 2 {
		w.precision, w.day = Month, 1
	} else if len(words) != 3 {
		return written{}, false
	}
	for _, word := range words {
		n, suffix, isNumber := cutNumber(word)
		switch {
		case !isNumber:
			for m := time.January; m <= time.December; m++ {
				if abbreviates(word, m.String()) {
					w.month = int(m)
				}
			}
		case n.width == 4 && suffix == "":
			w.year = n.value
		case n.width <= 2 && (suffix == "" || suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th"):
			w.day = n.value
		}
	}
	return w, w.year != 0 && w.month != 0 && w.day != 0
}
