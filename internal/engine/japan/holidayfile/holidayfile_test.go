package holidayfile

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func read(data []byte) (calendar.Holidays, error) {
	file, err := table.Open("syukujitsu.csv", data, table.Options{})
	if err != nil {
		return calendar.Holidays{}, err
	}
	return Read(file)
}

func TestTheCabinetOfficeFile(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "japan/syukujitsu.csv"))
	if err != nil {
		t.Fatal(err)
	}
	holidays, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	for day, want := range map[date.Date]string{date.Of(2019, time.October, 14): "体育の日（スポーツの日）", date.Of(2027, time.March, 22): "振替休日"} {
		if got := holidays.Name(day); got != want {
			t.Errorf("%v is %q, want %q", day, got, want)
		}
	}
}

func TestAFileSavedAgain(t *testing.T) {
	holidays, err := read([]byte("\ufeff2028年の祝日,,\n\n,月日,名称\n,2028-01-01,元日\n,新しい祝日,令和10年6月1日\n,2028/11/23 0:00,勤労感謝の日\n\n出典：内閣府,,\n"))
	if got := holidays.Name(date.Of(2028, time.June, 1)); err != nil || got != "新しい祝日" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadFiles(t *testing.T) {
	for why, text := range map[string]string{
		"no such day": "月日,名称\n2028/1/1,元日\n2028/2/30,休日\n",
		"ambiguous":   "月日,名称\n1/1/2028,元日\n11/23/2028,勤労感謝の日\n",
		"no name":     "月日,名称\n2028/1/1,元日\n2028/2/11,\n",
		"no holidays": "車種,価格\nPCX,220000\n",
	} {
		if _, err := read([]byte(text)); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%q: %v, want %q", text, err, why)
		}
	}
}
