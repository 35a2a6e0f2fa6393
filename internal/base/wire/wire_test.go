package wire

import "testing"

func TestAppendWritesValidJSON(t *testing.T) {
	out := append(AppendString(AppendComma([]byte("{")), "a"), ':')
	out = append(AppendComma(out), '[')
	for _, text := range []string{"\"\n", "x\xff"} {
		out = AppendString(AppendComma(out), text)
	}
	if got, want := string(out)+"]}", `{"a":["\"\n","x`+"\uFFFD"+`"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestClipCutsBetweenCharacters(t *testing.T) {
	for size, want := range map[int]string{2: "…", 3: "窓…", 5: "窓…", 6: "窓口"} {
		if got := Clip("窓口", size); got != want {
			t.Errorf("at %d bytes: got %q, want %q", size, got, want)
		}
	}
}
