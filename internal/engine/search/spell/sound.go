package spell

// AppendSound appends the sound of the kana at t[i] to buf, and returns the
// position of the next syllable. Sounds are written in Latin letters, with S
// for sh, C for ch, T for ts and a hyphen for a long vowel.
func (t Text) AppendSound(buf []byte, i int) (sound []byte, next int) {
	r := t[i].R
	if !isKana(r) {
		return append(buf, '-'), i + 1
	}
	consonant, vowel := consonants[r-'ァ'], vowelOf(r)
	var glide, length byte = ' ', ' '
	if i++; i < len(t) && isSmall(t[i].R) && vowel != ' ' {
		small := t[i].R
		switch {
		case vowelOf(small) == vowel:
			length = '-'
		case r == 'ウ':
			consonant = 'w'
		case r == 'ク' || r == 'グ' || r == 'ス':
			glide = 'u'
		case small >= 'ャ' && consonant != 'S' && consonant != 'C' && consonant != 'j':
			glide = 'y'
		}
		vowel = vowelOf(small)
		i++
	}
	for _, b := range [...]byte{consonant, glide, vowel, length} {
		if b != ' ' {
			buf = append(buf, b)
		}
	}
	return buf, i
}

// Sound returns the sound of a text that is all kana.
func (t Text) Sound() string {
	var sound []byte
	for i := 0; i < len(t); {
		sound, i = t.AppendSound(sound, i)
	}
	return string(sound)
}

// Unwritten reports whether katakana has the sound c, after the sound last,
// with no letter for it: a long mark, or the vowel that closes a consonant.
func Unwritten(last, c byte) bool {
	switch c {
	case '-':
		return true
	case 'u':
		return last != 0 && !isVowel(last) && last != 'y' && last != 'w' && last != '-' && last != 'n'
	case 'o':
		return last == 't' || last == 'd'
	case 'i':
		return last == 'C' || last == 'j' || last == 'k'
	case 'y':
		return last == 'k' || last == 'g'
	}
	return false
}
