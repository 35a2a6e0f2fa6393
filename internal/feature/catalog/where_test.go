package catalog

import (
	"context"
	"strings"
	"testing"
)

func TestOtherRowsExistNowhere(t *testing.T) {
	const table = "name,area,rent,status\nMaple,North,007,let\nMaple,South,500,ＯＰＥＮ\nSecret Oak,North,600,let\nPine,East,700,\n"
	s := newShop(t, table)
	p := s.start(`name: name, search: [area], show: [rent], where: {status: [open, ""]}`, Options{})
	holds(t, p.call("search", `{"query":"maple"}`), `"total":1`, `"id":"Maple"`, `"rent":500`, "!open")
	holds(t, p.price("Pine"), `"rent":700`)
	holds(t, p.call("search", `{"query":"secret oek"}`)+p.price("Secret Oak"), `"total":0`, "!Oak", "!600")

	none := s.start("name: name, where: {status: sold}", Options{})
	holds(t, none.call("search", `{"query":"maple"}`), `"total":0`, "!Maple")
	if status, err := none.Status(t.Context()); err != nil || !strings.Contains(strings.Join(status.Notes, ""), "no row fits") {
		t.Error(status, err)
	}
}

func TestAVariantRowSharesItsItemsStatus(t *testing.T) {
	p := newShop(t, "").start("id: id, name: name, show: [price], where: {status: active}", Options{})
	items, _, err := p.Try("a.csv", []byte("id,name,price,status\na,Tea,1,active\na,,2,\nb,Draft,3,draft\nb,,4,\n"))
	if err != nil || len(items) != 1 || len(items[0].Rows) != 2 {
		t.Error(items, err)
	}
}

func TestRowsThatLeftStayAwayWhileATableIsHeld(t *testing.T) {
	const head = "name,size,price,status\n"
	p := newShop(t, "").start("name: name, show: [size, price], where: {status: open}", Options{})
	b := builder{Catalog: p.Catalog, good: []byte(head + "A,S,100,open\nB,S,200,open\nB,L,300,open\nC,S,400,open\n")}
	for _, step := range []struct{ rows, served string }{
		{"A,S,1000,open\nB,S,200,open\nB,L,300,let\nC,S,450,let\n", "A:100 B:200"},
		{"A,S,1000,open\nB,S,200,open\n", "A:100 B:200"}, // and are then deleted
		{"A,S,1000,open\nB,S,200,open\nC,S,400,open\n", "A:100 B:200 C:400"},
	} {
		newest, err := p.parse("a.csv", []byte(head+step.rows), nil)
		h := b.holdLargeChange(newest)
		if err != nil || h == nil {
			t.Fatal(step.rows, err)
		}
		var served []string
		for _, item := range p.itemsOf(*h.lastGood) {
			for _, row := range item.Rows {
				served = append(served, item.Name+":"+row[1].Text)
			}
		}
		if got := strings.Join(served, " "); got != step.served {
			t.Errorf("got %s, want %s", got, step.served)
		}
		b.job.Serving.Left = h.lastGood.filter.dropped
	}
}

func TestNamedColumnsMustExist(t *testing.T) {
	s := newShop(t, "")
	for key, value := range map[string]string{"price": "x", "minutes": "x", "image": "x", "link": "x", "where": "{x: 1}"} {
		holds(t, s.start("name: name, "+key+": "+value, Options{}).listing(priced(1)), "items."+key, `no column "x"`)
	}
}

func TestOnlyWebAddressesLeave(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.example/写真 1.jpg":                       "https://a.example/写真%201.jpg",
		" HTTP://a.example/1.jpg, https://a.example/2.jpg": "http://a.example/1.jpg",
		"https://a.example/?from=https://b.example":        "https://a.example/?from=https://b.example",
		"javascript:alert(1)":                              "",
		`file:///C:/costs.xlsx`:                            "",
		"https://owner:password@a.example":                 "",
		"//a.example":                                      "",
		"ask Sato":                                         "",
	} {
		if got := webAddress(text); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
	p := newShop(t, "name,photo\nTea,https://a.example/1.jpg\nCake,ask Sato\n").start("name: name, image: photo", Options{})
	holds(t, p.price("Tea")+p.price("Cake"), `"photo":"https://a.example/1.jpg"`, `"photo":null`, "!Sato")
}

func TestFootnotesAreSentOnlyOnRequest(t *testing.T) {
	s := newShop(t, priced(100)+"\n※Weekends cost 550 more.\n")
	for setting, want := range map[string][]string{
		"":                     {"further conditions", "!550"},
		", sheet_notes: true":  {`Tax included.\n※Weekends cost 550 more.`, "!further conditions"},
		", sheet_notes: false": {"!further conditions", "!550"},
	} {
		p := s.start(priceKeys+", note: Tax included."+setting, Options{})
		holds(t, p.price("Monkey"), want...)
		holds(t, p.call("search", `{"query":"monkey"}`), want...)
	}
}

func TestAQueryMayGiveNoRowsOrPanic(t *testing.T) {
	calls := 0
	query := func(_ context.Context, write func([]string) error) error {
		if calls++; calls == 1 {
			panic("planted")
		}
		return write([]string{"name", "price"})
	}
	p := newShop(t, "").start("database: db, sql: SELECT 1, refresh: 1h, "+priceKeys, Options{Query: query})
	holds(t, p.price("Monkey"), "cannot be read")
	holds(t, p.call("search", `{"query":"monkey"}`), `"total":0`)
}
