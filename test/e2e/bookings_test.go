package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/test/testenv/browser"
)

const bookingConfig = `
language: en
limits: {rate: off}
shop: {hours: {月-日: "10:00-14:00"}}
forms:
  book:
    fields: {start: slot, name: text, phone: phone}
`

type bookingResult struct {
	Token   string `json:"confirmation_token"`
	Receipt string `json:"receipt"`
	Key     string `json:"request_key"`
	Link    string `json:"link"`
}

func inDays(n date.Date) string { return (date.Today(time.Now()) + n).String() }

func bookingArguments(customer int, start, token string) string {
	return fmt.Sprintf(`{"start":%q,"name":"Hanako%d","phone":"090-1111-%04[2]d","confirmation_token":%q}`, start, customer, token)
}

func (e *endpoint) book(customer int, start string) bookingResult {
	e.t.Helper()
	token := structured[bookingResult](e.t, e.call("book", bookingArguments(customer, start, ""))).Token
	return structured[bookingResult](e.t, e.call("book", bookingArguments(customer, start, token)))
}

func (e *endpoint) freeTimes(day string) string {
	e.t.Helper()
	type result struct {
		Days []struct {
			Times []string `json:"times"`
		} `json:"days"`
	}
	return "[" + strings.Join(structured[result](e.t, e.call("find_chair_times", `{"date":"`+day+`"}`)).Days[0].Times, " ") + "]"
}

func TestFiftyProcessesRaceForTheLastPlace(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { raceForTheLastPlace(t, "") })
	t.Run("postgres", func(t *testing.T) { raceForTheLastPlace(t, "store: "+testenv.Postgres(t)+"\n") })
}

// raceForTheLastPlace kills most of the processes as they confirm. Their customers
// then repeat the call, as an assistant would. The starts differ, and all overlap.
func raceForTheLastPlace(t *testing.T, store string) {
	const customers = 50
	hook, day := newWebhookMock(t), inDays(3)
	s := newShop(t, store+bookingConfig+"    notify: [{webhook: "+hook.url+"}]\nschedules: {chair: {staff: [Sato, Suzuki], length: 2h}}\n")
	tokens := make([]string, customers+1)
	arguments := func(i int) string {
		return bookingArguments(i, day+[]string{" 10:00", " 10:30", " 11:00"}[i%3], tokens[i])
	}
	everyone := func(work func(i int)) {
		var running sync.WaitGroup
		for i := range customers {
			running.Go(func() { work(i) })
		}
		running.Wait()
	}
	tokens[customers] = decode[bookingResult](t, s.run("call", "book", arguments(customers))).Token
	s.run("call", "book", arguments(customers))
	began := time.Now()
	everyone(func(i int) { tokens[i] = decode[bookingResult](t, s.run("call", "book", arguments(i))).Token })

	random, roundTime := rand.New(rand.NewPCG(19, 2)), time.Since(began)
	lives := make([]time.Duration, customers)
	for i := range lives {
		lives[i] = time.Duration(random.Float64() * 1.2 * float64(roundTime))
	}
	replies := make([]string, customers)
	everyone(func(i int) {
		var out strings.Builder
		cmd := s.command("call", "book", arguments(i))
		cmd.Stdout, cmd.Stderr = &out, &out
		if err := cmd.Start(); err != nil {
			t.Error(err)
			return
		}
		defer time.AfterFunc(lives[i], func() { _ = cmd.Process.Kill() }).Stop() // it may have ended
		if _ = cmd.Wait(); !cmd.ProcessState.Exited() {
			again := s.try("call", "book", arguments(i))
			out.WriteString("killed " + again.stdout + again.stderr)
		}
		replies[i] = out.String()
	})
	s.run("work", "--once")

	stored, winners := s.storedRequests(), 0
	for i, reply := range replies {
		if !strings.Contains(reply, "request_key") {
			holds(t, reply, "not free", "nearest free times", "!Hanako")
			continue
		}
		winners++
		holds(t, reply, stored[0].Receipt)
		if stored[0].Fields["name"] != fmt.Sprint("Hanako", i) || !hook.heardOf(stored[0].Receipt) {
			t.Errorf("customer %d has a receipt, but %v is stored, or was not notified", i, stored[0])
		}
	}
	t.Logf("%d of %d processes were killed", strings.Count(strings.Join(replies, ""), "killed"), customers)
	if winners != 1 || len(stored) != 2 || stored[0].Fields["staff"] == stored[1].Fields["staff"] {
		t.Errorf("%d receipts; stored: %v", winners, stored)
	}
}

func bookingShop(more string) func(*testing.T) *shop {
	return func(t *testing.T) *shop {
		s := newShop(t, bookingConfig+"schedules: {chair: {step: 1h, "+more+"}}\n")
		s.setPassword(ownerPassword)
		return s
	}
}

func TestBookingIsChangedOnItsOwnPage(t *testing.T) {
	servedBothWays(t, bookingShop(""), func(t *testing.T, s *shop, e *endpoint) {
		day, visitor := inDays(3), e.console()
		booked, other := e.book(1, day+" 10:00"), e.book(2, day+" 13:00")
		route := strings.TrimPrefix(booked.Link, e.url)
		holds(t, visitor.get(route+"?action=cancel").text, "You are booked", "Hanako1", "!Hanako2")
		for _, wrong := range []string{route + "A", strings.Replace(route, booked.Receipt, other.Receipt, 1), "/requests/" + booked.Receipt + "/" + booked.Key} {
			wantStatus(t, visitor.get(wrong).reply, http.StatusNotFound)
		}

		holds(t, visitor.post(route, "action", "move", "start", day+" 13:00").text, "not free")
		holds(t, visitor.post(route, "action", "move", "start", day+" 11:00").text, "will be moved")
		holds(t, e.freeTimes(day), "[11:00 12:00]")
		holds(t, visitor.post(route, "action", "move", "start", day+" 11:00").text, "You are booked", "11:00-12:00")
		visitor.token = ""
		holds(t, visitor.post(route, "action", "cancel").text, "cannot be undone")
		holds(t, visitor.post(route, "action", "cancel").text, "is cancelled")

		s.run("requests", "mark", other.Receipt, "spam")
		holds(t, e.freeTimes(day), "[10:00 11:00 12:00 13:00]")
		holds(t, s.run("requests", "list", "--status", "cancelled"), booked.Receipt, "!"+other.Receipt)
		holds(t, e.log.String(), "!"+booked.Key, "!"+route)
	})
}

func TestBookingsInTheConsole(t *testing.T) {
	servedBothWays(t, bookingShop("staff: [Sato], approve: true"), func(t *testing.T, s *shop, e *endpoint) {
		day, owner := inDays(3), e.signedIn()
		booked := e.book(1, day+" 10:00")
		route := "/admin/bookings/" + booked.Receipt
		holds(t, e.console().get(route).text, "!Hanako")
		holds(t, owner.get("/admin/bookings?view=week").text, "Awaiting your approval", "Hanako1", "Sato")
		holds(t, owner.post(route+"/state", "version", "1", "state", "booked").text, "Confirmed")
		holds(t, owner.post(route+"/state", "version", "1", "state", "cancelled").text, "changed meanwhile")
		holds(t, s.run("requests", "export"), "Confirmed", "Sato", "!Awaiting")

		add := func(clock string) consolePage {
			return owner.post("/admin/bookings/new", "date", day, "time", clock, "minutes", "45", "name", "<Taro>", "phone", "0311112222")
		}
		holds(t, add("10:30").text, "not free", day+" 11:00")
		holds(t, add("11:15").text, "is added", "11:15 12:00 <Taro>")
		holds(t, owner.post(route+"/move", "version", "2", "date", day, "time", "11:00", "minutes", "60").text, "not free")
		holds(t, owner.post(route+"/move", "version", "2", "date", day, "time", "12:00", "minutes", "60").text, "12:00-13:00", "Confirmed")
		blocked := owner.post("/admin/bookings/block", "date", day, "from", "13:30")
		holds(t, e.freeTimes(day), "[10:00]")
		owner.post(regexp.MustCompile(`/admin/bookings/B-\w+/unblock`).FindString(blocked.body))
		holds(t, e.freeTimes(day), "[10:00 13:00]")

		holds(t, owner.post(route+"/state", "version", "3", "state", "no_show").text, "No-show")
		holds(t, owner.post("/admin/bookings/contacts", "contact", "０９０１１１１０００７").text, "090-1111-0007")
		holds(t, e.call("book", bookingArguments(7, day+" 10:00", "")).body, "contact the shop", "!confirmation_token")
		s.run("requests", "erase", "090-1111-0007")
		holds(t, owner.get("/admin/bookings").text, "!090-1111-0007")

		newFeed := func() string {
			return regexp.MustCompile(`/calendars/chair/\w+\.ics`).FindString(owner.post("/admin/bookings/feed").body)
		}
		feed := newFeed()
		holds(t, e.page(feed).body, "UID:"+booked.Receipt, strings.ReplaceAll(day, "-", "")+"T030000Z", "Sato", "!Hanako", "!Taro", "!090-")
		s.run("backup", "before.db")
		replaced := newFeed()
		owner.post(route+"/state", "version", "4", "state", "cancelled")
		holds(t, e.page(replaced).body, "BEGIN:VEVENT", "!"+booked.Receipt)
		holds(t, owner.get("/admin?status=cancelled").text, "Hanako1")
		s.run("restore", "--replace", "before.db")
		wantStatus(t, e.page(feed), http.StatusNotFound)
		holds(t, e.freeTimes(day), "[10:00 13:00]")
	})
}

func TestBookingsThatComeBackInABusyCalendarBlockNothing(t *testing.T) {
	t.Parallel()
	var calendar testenv.Buffer
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if text := calendar.String(); text != "" {
			fmt.Fprint(w, text)
		} else {
			fmt.Fprint(w, "BEGIN:VCALENDAR\r\nEND:VCALENDAR\r\n")
		}
	}))
	t.Cleanup(host.Close)
	srv, day := bookingShop("seats: 2, refresh: 1ns, busy: "+host.URL)(t).serve(), inDays(3)
	srv.book(1, day+" 10:00")
	feed := regexp.MustCompile(`/calendars/chair/\w+\.ics`).FindString(srv.signedIn().post("/admin/bookings/feed").body)
	fmt.Fprint(&calendar, srv.page(feed).body)
	holds(t, calendar.String()+srv.freeTimes(day), "BEGIN:VEVENT", "[10:00 11:00")
}

func TestSalonExampleIsShortForAModel(t *testing.T) {
	t.Parallel()
	type listing struct {
		Result struct {
			Tools []struct {
				Name        string         `json:"name"`
				Description string         `json:"description"`
				Schema      jsontext.Value `json:"inputSchema"`
			} `json:"tools"`
		} `json:"result"`
	}
	s, total := exampleShop(t, "salon"), 0
	s.run("check")
	for _, tool := range decode[listing](t, s.serve().rpc("tools/list", "{}").body).Result.Tools {
		size := len(tool.Name) + len(tool.Description) + len(tool.Schema)
		total += size
		t.Log(tool.Name, size, total)
	}
	if total == 0 || total > 9000 {
		t.Errorf("%d bytes", total)
	}
}

func TestBookingInABrowser(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "salon")
	s.setPassword(ownerPassword)
	s.run("refresh") // so that no page meets the menu while it is being indexed
	tab, srv := browser.Start(t), s.serve()
	const firstTime, nextWeek = ".times label", ".picker .spread button:last-child"

	tab.Open(srv.url + "/tools/book")
	tab.Type(`[name="menu[0].id"]`, "パーマ")
	tab.Follow(nextWeek)
	holds(t, tab.Text(".picker"), "120 分")
	tab.Do(chromedp.Click(chromedp.CSS(firstTime)))
	tab.Type("[name=name]", "山田花子")
	tab.Type("[name=phone]", "09011112222")
	tab.Inspect("booking-form")
	tab.Follow(".actions .primary")
	tab.Inspect("booking-preview")
	tab.Follow("[name=confirmation_token]")
	tab.Inspect("booking-receipt")
	tab.Follow(`a[href*="/requests/"]`)
	tab.Do(chromedp.Click(chromedp.CSS("summary")))
	tab.Follow(nextWeek)
	tab.Do(chromedp.Click(chromedp.CSS(firstTime + ":last-child")))
	tab.Inspect("booking-own")
	tab.Follow("[value=move]")
	tab.Follow("[value=move]")
	holds(t, tab.Text("main"), "ご予約を承りました", "山田花子")

	day, _, _ := strings.Cut(s.storedStart(), " ")
	tab.Open(srv.url + "/admin/signin")
	tab.Type("[name=password]", ownerPassword)
	tab.Follow("main button")
	tab.Open(srv.url + "/admin/bookings?date=" + day)
	holds(t, tab.Text("main"), "山田花子", "パーマ")
	tab.Inspect("booking-day")
	tab.Follow("a.item")
	tab.Do(chromedp.Click(chromedp.CSS("aside summary")))
	tab.Inspect("booking-owner")
	tab.Open(srv.url + "/admin/bookings/new")
	tab.Inspect("booking-new")
}

func (s *shop) storedStart() string {
	return regexp.MustCompile(`"start": ?"([^"]+)"`).FindStringSubmatch(s.run("requests", "list", "--json"))[1]
}
