package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

type book struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Yen   int    `json:"yen"`
	Stock int    `json:"stock"`
}

type shop struct {
	mu    sync.Mutex
	books []book
}

// newShop returns a shop with invented prices and stock.
func newShop() *shop {
	return &shop{books: []book{{"kokoro", "こころ", 440, 2}, {"botchan", "坊っちゃん", 380, 1}, {"rashomon", "羅生門", 410, 0}}}
}

func (s *shop) declare(server *madoguchi.Server) error {
	server.Use(warnWhenSlow)
	id := madoguchi.Field{Name: "id", Description: "A book's id.", Complete: s.completeID}
	return errors.Join(
		madoguchi.AddTool(server, madoguchi.Tool{
			Name: "find_books", Description: "Finds books by a part of their title.",
		}, s.find),
		madoguchi.AddTool(server, madoguchi.Tool{
			Name: "reserve_book", Description: "Sets copies of a book aside.", Risk: madoguchi.Confirm,
		}, s.reserve),
		madoguchi.AddTool(server, madoguchi.Tool{
			Name: "value_stock", Description: "Adds up the value of all stock.", Long: true,
		}, s.value),
		server.AddResource(madoguchi.Resource{
			URI: "shop://books/{id}", Name: "book", MIMEType: "text/plain", Fields: []madoguchi.Field{id},
		}, s.read),
		server.AddPrompt(madoguchi.Prompt{
			Name: "recommend", Description: "Asks for books like a given one.", Fields: []madoguchi.Field{id},
		}, s.recommend),
	)
}

type query struct {
	Title string `json:"title,omitzero" jsonschema:"A part of the title; leave out for all books." max:"100"`
}

type matches struct {
	Books []book `json:"books"`
}

func (s *shop) find(_ context.Context, q query) (matches, error) {
	return matches{slices.DeleteFunc(s.all(), func(b book) bool { return !strings.Contains(b.Title, q.Title) })}, nil
}

type reservation struct {
	ID       string `json:"id" jsonschema:"From find_books."`
	Copies   int    `json:"copies" default:"1" min:"1" max:"10"`
	Customer string `json:"customer" personal:"true" max:"100"`
}

// reserve runs once for each confirmation, however often the call is repeated.
func (s *shop) reserve(_ context.Context, r reservation) (book, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, err := lookUp(s.books, r.ID)
	if err != nil {
		return book{}, err
	}
	if b.Stock < r.Copies {
		return book{}, madoguchi.Errorf(madoguchi.Conflict, "Only %d in stock.", b.Stock)
	}
	b.Stock -= r.Copies
	return *b, nil
}

type valuation struct {
	Yen int `json:"yen"`
}

func (s *shop) value(ctx context.Context, _ struct{}) (v valuation, _ error) {
	books := s.all()
	for i, b := range books {
		v.Yen += b.Yen * b.Stock
		madoguchi.Progress(ctx, float64(i+1), float64(len(books)), b.Title)
	}
	return v, nil
}

func (s *shop) read(_ context.Context, args madoguchi.Args) (madoguchi.ResourceContents, error) {
	b, err := lookUp(s.all(), args.String("id"))
	if err != nil {
		return madoguchi.ResourceContents{}, err
	}
	return madoguchi.ResourceContents{Text: fmt.Sprintf("%s, %d yen", b.Title, b.Yen)}, nil
}

func (s *shop) recommend(_ context.Context, args madoguchi.Args) ([]madoguchi.Message, error) {
	b, err := lookUp(s.all(), args.String("id"))
	if err != nil {
		return nil, err
	}
	return []madoguchi.Message{madoguchi.UserMessage(madoguchi.Text("Which of this shop's books are like " + b.Title + "?"))}, nil
}

func (s *shop) completeID(_ context.Context, prefix string) (ids []string, _ error) {
	for _, b := range s.all() {
		if strings.HasPrefix(b.ID, prefix) {
			ids = append(ids, b.ID)
		}
	}
	return ids, nil
}

func (s *shop) all() []book {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.books)
}

func lookUp(books []book, id string) (*book, error) {
	if i := slices.IndexFunc(books, func(b book) bool { return b.ID == id }); i >= 0 {
		return &books[i], nil
	}
	return nil, madoguchi.Errorf(madoguchi.NotFound, "No book has this id. find_books gives the ids.")
}

func warnWhenSlow(next madoguchi.Handler) madoguchi.Handler {
	return func(ctx context.Context, request *madoguchi.Request) (*madoguchi.Result, error) {
		start := time.Now()
		result, err := next(ctx, request)
		if took := time.Since(start); took > time.Second && request.Kind == madoguchi.CallTool {
			slog.Warn("slow call", "tool", request.Name, "took", took)
		}
		return result, err
	}
}
