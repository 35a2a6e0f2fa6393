package bilingual

import "testing"

func TestSprintf(t *testing.T) {
	for got, want := range map[Text]Text{
		Sprintf("write %%25", "%%25 と書く"):                            {"write %25", "%25 と書く"},
		Sprintf("%s %d", "%s%d", Text{"row", "行"}, 2):                {"row 2", "行2"},
		Sprintf("%s: %s", "%s: %s", "A2", Error("no name", "名前がない")): {"A2: no name", "A2: 名前がない"},
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
