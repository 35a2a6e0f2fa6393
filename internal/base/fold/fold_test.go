package fold

import "testing"

func TestEachFoldingForgetsMore(t *testing.T) {
	const typed = "　㈱ＡＢ　 ｶﾒﾗ① "
	for _, c := range []struct{ got, want string }{
		{Width(typed), "㈱AB  カメラ①"},
		{Plain(typed), "(株)AB カメラ1"},
		{Key(typed), "(株)abカメラ1"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
