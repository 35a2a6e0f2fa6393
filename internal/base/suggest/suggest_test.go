package suggest

import "testing"

func TestClosest(t *testing.T) {
	known := []string{"name", "catalogs", "メーカー", "価格", "買取価格（税込）", "id"}
	for typed, want := range map[string]string{
		"nmae": "name", "Catalog": "catalogs", "ﾒｰｶｰ": "メーカー", "メーカ": "メーカー",
		"価各": "価格", "税込": "買取価格（税込）", "weather": "", "x": "", "": "",
	} {
		if got := Closest(typed, known); got != want {
			t.Errorf("Closest(%q) = %q, want %q", typed, got, want)
		}
	}
}
