package spell

// fixLookAlikes replaces characters that were typed or scanned for others of
// the same shape, where their neighbours leave no doubt.
func (t Text) fixLookAlikes() {
	for i := range t {
		c := &t[i]
		switch {
		case c.Kind == Kanji:
			t.fixKanji(i)
		case c.R == 'o' && t.joins(i, -1, Digit) && (!t.joins(i, 1, Letter) || t[i+1].R == 'o'):
			c.R, c.Kind = '0', Digit
		case c.Kind == Hiragana && t.joins(i, -1, Katakana) && !t.joins(i, 1, Hiragana) && (c.R == 'ベ' || c.R == 'ペ'):
			c.Kind = Katakana // the two scripts write them alike
		case c.Gap == Comma && t.startsThousands(i):
			c.Gap = NoGap
		case (c.R == 'ヶ' || c.R == 'ヵ') && t.joins(i, 1, Kanji):
			c.Kind = Kanji // as in 関ヶ原, which is one word
		}
	}
}

func (t Text) fixKanji(i int) {
	before, after := t.joins(i, -1, Katakana), t.joins(i, 1, Katakana)
	if !before && !after || t.joins(i, -1, Kanji) || t.joins(i, 1, Kanji) || t.joins(i, -1, Digit) {
		return
	}
	r := paired("一ー力カ口ロ工エ二ニ卜ト夕タ八ハ才オ千チ", t[i].R)
	if r != t[i].R && (r != 'ー' || before) {
		t[i].R, t[i].Kind = r, Katakana
	}
}

// joins reports whether the neighbour of i on one side touches it and is of a kind.
func (t Text) joins(i, side int, kind Kind) bool {
	j := i + side
	return 0 <= j && j < len(t) && t[j].Kind == kind && t[max(i, j)].Gap == NoGap
}

func (t Text) startsThousands(i int) bool {
	return i > 0 && t[i].Kind == Digit && t[i-1].Kind == Digit && t[i].From-t[i-1].To == 1 &&
		t.RunEnd(i) == i+3 && (i < 3 || !t.Continues(i-1) || !t.Continues(i-2))
}

// Confusables returns the labels of a key that differ from r only by a voicing
// mark or are easily taken for it, by shape or by sound. Unused places are Silent.
func Confusables(r rune) (others [4]rune) {
	if !isKana(r) {
		return others
	}
	n := 0
	for other := Unvoiced(r); Unvoiced(other) == Unvoiced(r); other++ {
		if other != r {
			others[n] = other
			n++
		}
	}
	for _, pair := range [...][2]rune{
		{'ソ', 'ン'}, {'シ', 'ツ'}, {'ク', 'ワ'}, {'ウ', 'ワ'}, {'コ', 'ユ'}, {'ス', 'ヌ'}, {'チ', 'テ'}, {'ジ', 'デ'}, {'ア', 'ヤ'},
	} {
		if pair[0] == r || pair[1] == r {
			others[n] = pair[0] + pair[1] - r
			n++
		}
	}
	return others
}
