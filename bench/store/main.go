// Command store measures durable submissions beside SQLite's own durable insert,
// and what the store costs a process that lives for one request.
package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/bench/harness"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func main() {
	harness.Main(func(b *harness.Bench) error {
		for _, clients := range []int{1, 16} {
			if err := compareWrites(b, clients); err != nil {
				return err
			}
		}
		return compareOpening(b)
	})
}

// A writer stores the nth request durably.
type writer func(n string) error

func compareWrites(b *harness.Bench, clients int) error {
	title := fmt.Sprintf("durable writes, %d at once", clients)
	if !b.Wants(title) {
		return nil
	}
	dir := filepath.Join(b.Temp, strconv.Itoa(clients))
	st := store.New(store.Options{Dir: dir})
	defer st.Close()
	if err := st.Ping(context.Background()); err != nil {
		return err
	}
	db, insert, err := openBare(filepath.Join(dir, "bare.db"))
	if err != nil {
		return err
	}
	defer db.Close()

	submit, err := submitTo(st)
	if err != nil {
		return err
	}

	names := []string{"madoguchi: token, request, audit record and job", "SQLite: one prepared INSERT"}
	rates := make([][]float64, len(names))
	var contenders []harness.Contender
	var serial atomic.Int64
	for i, write := range []writer{submit, insert} {
		contenders = append(contenders, harness.Contender{Name: names[i], Measure: func() (harness.Sample, error) {
			client := func() error { return write(strconv.FormatInt(serial.Add(1), 10)) }
			first, start := serial.Load(), time.Now()
			sample, err := harness.Self().Measure(b.Calls(1000), slices.Repeat([]func() error{client}, clients)...)
			rates[i] = append(rates[i], float64(serial.Load()-first)/time.Since(start).Seconds())
			return sample, err
		}})
	}
	if err := b.Compare(title, contenders...); err != nil {
		return err
	}
	for i, rounds := range rates {
		slices.Sort(rounds)
		fmt.Printf("  %6.0f a second: %s\n", rounds[len(rounds)/2], names[i])
	}
	return nil
}

// submitTo does the store's whole part in a confirmed call.
func submitTo(st *store.Store) (writer, error) {
	cfg, err := config.Parse(config.FileName, []byte("forms: {visit: {fields: [name, phone], notify: [{mail: a@shop.example}], daily_cap: 0}}"))
	if err != nil {
		return nil, err
	}
	out, err := outbox.New(cfg, st)
	if err != nil {
		return nil, err
	}
	forms, err := form.New(cfg, st, out)
	return func(n string) error {
		sub := &form.Submission{Form: &cfg.Forms[0], Answers: []form.Answer{
			{Name: "name", Type: "text", Value: "山田太郎", Personal: true},
			{Name: "phone", Type: "phone", Value: fmt.Sprintf("090%08s", n), Personal: true},
		}}
		use := madoguchi.Use{Key: n, Expires: time.Now().Add(time.Hour), Transactional: true}
		_, err := st.Once(context.Background(), use, func(ctx context.Context) ([]byte, error) {
			receipt, err := forms.Submit(ctx, sub)
			return []byte(receipt), err
		})
		return err
	}, err
}

// openBare uses the same driver and the same durability as the store.
func openBare(path string) (*sql.DB, writer, error) {
	db, err := sql.Open("sqlite", "file:"+path+"?_pragma=journal_mode(wal)&_pragma=synchronous(full)")
	if err != nil {
		return nil, nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(`CREATE TABLE requests (name TEXT, phone TEXT)`); err != nil {
		return nil, nil, err
	}
	insert, err := db.Prepare(`INSERT INTO requests VALUES ('山田太郎', ?)`)
	return db, func(n string) error {
		_, err := insert.Exec(n)
		return err
	}, err
}

func compareOpening(b *harness.Bench) error {
	ctx, options := context.Background(), store.Options{Dir: filepath.Join(b.Temp, "opening"), Parts: []store.Part{form.Part{}}}
	once := func(use func(*store.Store) error) func() error {
		return func() error {
			st := store.New(options)
			return errors.Join(use(st), st.Close())
		}
	}
	if err := once(func(st *store.Store) error { return errors.Join(st.Ping(ctx), st.Drain(ctx)) })(); err != nil {
		return err
	}
	contender := func(name string, use func(*store.Store) error) harness.Contender {
		return harness.Contender{Name: name, Measure: func() (harness.Sample, error) { return harness.Self().Measure(b.Calls(200), once(use)) }}
	}
	return b.Compare("open, use and close, as under CGI",
		contender("count a call", func(st *store.Store) error {
			_, err := st.Allow(ctx, "caller", madoguchi.Rate{Calls: 300, Per: time.Minute})
			return err
		}),
		contender("find that nothing is due", func(st *store.Store) error {
			_, err := st.Due(ctx)
			return err
		}))
}
