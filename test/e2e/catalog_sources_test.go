package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch/fetchtest"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const roomsConfig = `limits: {rate: off}
catalogs:
  rooms: {url: "%s", refresh: 1s, name: room, show: [rent], where: {status: open}}
`

// rooms returns a sheet in which room A has a rent, and the rooms in let are let.
func rooms(rent int, let string) string {
	text := "room,rent,status\n"
	for _, room := range "ABCD" {
		status := "open"
		if strings.ContainsRune(let, room) {
			status = "let"
		}
		text += fmt.Sprintf("Room %c,%d,%s\n", room, rent, status)
		rent = 500
	}
	return text
}

func mockSite(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// awaitItem calls the get tool until its result holds want, and returns that result.
func (e *endpoint) awaitItem(catalog, id, want string) (body string) {
	e.t.Helper()
	eventually(e.t, id+" with "+want, func() bool {
		body = e.call("get_"+catalog, `{"id":"`+id+`"}`).body
		return strings.Contains(body, want)
	})
	return body
}

// bothWays is servedBothWays for a test that makes its own shop.
func bothWays(t *testing.T, test func(t *testing.T, start func(*shop) *endpoint)) {
	t.Parallel()
	for name, start := range map[string]func(*shop) *endpoint{
		"serve": func(s *shop) *endpoint { return &s.serve().endpoint },
		"cgi": func(s *shop) *endpoint {
			s.t.Cleanup(func() { // a refresh that outlives the last request may still be writing
				eventually(s.t, "the folder to go", func() bool { return os.RemoveAll(s.dir) == nil })
			})
			return s.cgi()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start)
		})
	}
}

func TestASheetIsFollowedAndItsSlipsAreHeldBack(t *testing.T) {
	bothWays(t, func(t *testing.T, start func(*shop) *endpoint) {
		var sheet fetchtest.Sheet
		var told sharedLog
		owner := mockSite(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&told, r.Body) }))
		sheet.Share(rooms(700, ""))
		s := newShop(t, fmt.Sprintf(roomsConfig+"notify: [{webhook: %s}]\n", mockSite(t, &sheet)+fetchtest.SheetLink, owner))
		e := start(s)
		holds(t, e.call("get_rooms", `{"id":"Room A"}`).body, `"rent":700`, "!warning", "!open")

		sheet.Share("")
		holds(t, e.awaitItem("rooms", "Room A", "warning"), `"rent":700`, "seconds old", "!Secret", "!shared")
		checked := s.try("check")
		holds(t, checked.stdout+checked.stderr, "not shared", "!Secret")

		// Three of four rooms go at once, although a price is held back.
		sheet.Share(rooms(7000, "BCD"))
		holds(t, e.awaitItem("rooms", "Room A", "awaits"), `"rent":700}`)
		holds(t, e.call("search_rooms", `{"query":"room"}`).body, `"total":1`, "!Room B")
		told.await(t, "from 700 to")

		holds(t, s.run("accept", "rooms"), "1 items")
		holds(t, e.awaitItem("rooms", "Room A", `"rent":7000`), "!warning")
		holds(t, s.fails("accept", "rooms"), "No table of rooms is held back")
		holds(t, told.String()+e.log.String(), "!Secret")
		if n := strings.Count(told.String(), "catalog.held"); n != 1 {
			t.Errorf("the owner was told %d times", n)
		}
	})
}

func TestNoCallWaitsForAFetch(t *testing.T) {
	bothWays(t, func(t *testing.T, start func(*shop) *endpoint) {
		var fetches atomic.Int32
		release := make(chan struct{})
		address := mockSite(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if fetches.Add(1) > 1 {
				<-release
			}
			_, _ = io.WriteString(w, rooms(700, ""))
		}))
		defer close(release)
		s := newShop(t, fmt.Sprintf(roomsConfig, address))
		e := start(s)
		eventually(t, "a fetch that hangs", func() bool {
			holds(t, e.call("get_rooms", `{"id":"Room A"}`).body, `"rent":700`)
			return fetches.Load() > 1
		})
		for range 5 {
			holds(t, e.call("get_rooms", `{"id":"Room A"}`).body, `"rent":700`, "!warning")
		}
		holds(t, s.run("call", "get_rooms", "id=Room A"), `"rent": 700`, "still being read")
		if n := fetches.Load(); n != 2 {
			t.Errorf("%d fetches", n)
		}
	})
}

func TestReplicasAgreeOnAHeldTable(t *testing.T) {
	t.Parallel()
	var sheet fetchtest.Sheet
	sheet.Share(rooms(700, ""))
	config := fmt.Sprintf(roomsConfig+"store: %s\n", mockSite(t, &sheet)+fetchtest.SheetLink, testenv.Postgres(t))
	first := newShop(t, config).serve()
	first.awaitItem("rooms", "Room A", `"rent":700`)
	sheet.Share(rooms(7000, ""))
	first.awaitItem("rooms", "Room A", "awaits")

	late := newShop(t, config).serve() // with a state folder of its own
	holds(t, late.call("get_rooms", `{"id":"Room A"}`).body, `"rent":700}`)
	late.awaitItem("rooms", "Room A", "awaits")

	console := late.console()
	console.setUp(late.setupLink(), ownerPassword)
	holds(t, console.get("/admin/prices").body, "held back", "!Secret")
	review := console.post("/admin/prices/rooms/held")
	holds(t, review.body, "×10")
	console.publish(review)
	holds(t, first.awaitItem("rooms", "Room A", `"rent":7000`), "!warning")
	holds(t, late.awaitItem("rooms", "Room A", `"rent":7000`), "!warning")
}

func TestAWooCommerceShopNeedsOnlyItsAddress(t *testing.T) {
	t.Parallel()
	products := []fetchtest.Product{
		{ID: 1, Name: "羊羹", Description: "<p>賞味期限は<b>5</b>日</p>"},
		{ID: 2, Parent: 1, Variation: "サイズ: 小", Yen: 800},
		{ID: 3, Parent: 1, Variation: "サイズ: 大", Yen: 1500, SoldOut: true},
		{ID: 4, Name: "桜餅", Yen: 250, Hidden: true},
	}
	var site fetchtest.Shop
	site.Stock(products...)
	s := newShop(t, "language: ja\ncatalogs:\n  sweets: {woocommerce: '"+mockSite(t, &site)+"/shop', refresh: 1ms}\n")
	holds(t, s.run("call", "search_sweets", "query=ようかん"),
		`"price": 1500`, "サイズ: 大", "在庫切れ", "賞味期限は5日", "https://shop.example/1.jpg", "https://shop.example/?p=3", "!<p>")
	holds(t, s.run("call", "search_sweets", "query=桜餅"), `"total": 0`)

	site.FailingPage.Store(1)
	holds(t, s.run("call", "get_sweets", "id=1"), `"price": 800`, "warning")
	holds(t, s.fails("refresh"), "500")
	site.FailingPage.Store(0)
	s.run("work", "--once")
	holds(t, s.run("refresh", "sweets"), "最新")
	holds(t, s.fails("refresh", "sweats"), "sweets")
}

// A bundle's table would replace the host's, and so get round a hold.
func TestABundleHoldsNoTableFromTheWeb(t *testing.T) {
	t.Parallel()
	var sheet fetchtest.Sheet
	sheet.Share(rooms(700, ""))
	s := newShop(t, fmt.Sprintf(roomsConfig, mockSite(t, &sheet)+fetchtest.SheetLink))
	bundled := s.bundleHere("--binary", staticBinary)
	holds(t, bundled.stdout+bundled.stderr, "!Secret", "!could not be read")
	holds(t, s.listing("upload"), "madoguchi.yaml", "!catalog.rooms")
}

func TestAHalfSavedFileWaitsForItsEndOrTheOwner(t *testing.T) {
	t.Parallel()
	const whole = "name,maker,price\nVino,Yamaha,50\nMonkey,Honda,22500\n"
	s := newShop(t, priceListConfig)
	s.writeSettled("prices.csv", whole)
	holds(t, s.run("call", "get_models", "id=Monkey"), `"price": 22500`)
	for _, cut := range []string{
		whole[:len(whole)-4] + "\x00\x00\x00\x00",
		"name,maker,price\nVino,Yamaha,\nMonkey,Honda,\n",
		"name,maker,price\nA longer file,Honda,1\nVino,Yamaha,50\nMonkey,Honda,22",
	} {
		s.writeSettled("prices.csv", cut)
		holds(t, s.run("call", "get_models", "id=Monkey"), `"price": 22500`, "warning")
	}
	holds(t, s.try("check").stdout, "madoguchi accept models")
	s.run("accept", "models")
	holds(t, s.run("call", "get_models", "id=Monkey"), "\"price\": 22\n", "!warning")
	s.writeSettled("prices.csv", whole)
	holds(t, s.run("call", "get_models", "id=Monkey"), `"price": 22500`, "!warning")
}
