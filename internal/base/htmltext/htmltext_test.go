package htmltext

import (
	"strings"
	"testing"
)

func TestPlain(t *testing.T) {
	for source, want := range map[string]string{
		" plain  text ": "plain text",
		"<p>北海道産の<strong>つぶあん</strong>&nbsp;です。</p>\n<p>5個</p>":      "北海道産のつぶあん です。\n5個",
		"Tom &amp; Jerry &#8211; &lt;b&gt; &amp;lt;":                 "Tom & Jerry – <b> &lt;",
		"<del>500</del><ins>450</ins><script>x()</script><!-- a -->": "450",
		"<table><tr><td>1</td><td>20</td></tr><tr><td>3</td></tr>":   "1 20\n3",
	} {
		if got := Plain(source); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func FuzzPlain(f *testing.F) {
	f.Add("<p>a<br>b &amp; <s>c</s></p>")
	f.Fuzz(func(t *testing.T, source string) {
		if got := Plain(source); got != strings.TrimSpace(got) || strings.Contains(got, "\n\n") {
			t.Errorf("%q gives %q", source, got)
		}
	})
}
