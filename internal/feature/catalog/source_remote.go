package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// remote is a source that is fetched into a copy in the state folder.
type remote struct {
	description Description
	name        string
	copy        *fetch.Copy
	language    bilingual.Language
}

func (c *Catalog) newRemote(d Description, get func(context.Context, io.Writer) error) source {
	return remote{d, c.config.Key, &fetch.Copy{
		Path:  func() string { return c.sourceFile(".fetched") },
		Every: c.config.Refresh.Duration, MaxSize: table.MaxSize, Fetch: get,
	}, c.options.Language}
}

func (c *Catalog) urlSource() source {
	address, allTabs := c.config.URL, len(c.config.Sheet) > 0
	d := Description{
		Key: "url", Web: true, identity: fmt.Sprint(address, allTabs && fetch.IsSheetLink(address)),
		Label: bilingual.Text{EN: "Read from its address", JA: "アドレスから取得"},
	}
	return c.newRemote(d, func(ctx context.Context, w io.Writer) error {
		client := fetch.NewClient()
		defer client.Close()
		return client.Table(ctx, address, allTabs, table.MaxSize, w)
	})
}

func (c *Catalog) shopSource() source {
	d := Description{
		Key: "woocommerce", Web: true, identity: c.config.WooCommerce + " " + string(c.options.Language),
		Label: bilingual.Text{EN: "From WooCommerce", JA: "WooCommerce から取得"},
	}
	return c.newRemote(d, func(ctx context.Context, w io.Writer) error {
		client := fetch.NewClient()
		defer client.Close()
		return client.Products(ctx, c.config.WooCommerce, c.options.Language, rowWriter(w))
	})
}

// sqlSource empties the columns that the config does not name, so that SELECT *
// brings no other data of the database into the state folder or a bundle.
func (c *Catalog) sqlSource() source {
	named := c.columns().names
	d := Description{
		Key: "sql", identity: fmt.Sprint(c.config.Database, c.config.SQL, named),
		Label: bilingual.Text{EN: "From the database", JA: "データベースから取得"},
	}
	return c.newRemote(d, func(ctx context.Context, w io.Writer) error {
		write := rowWriter(w)
		var isNamed []bool
		err := c.options.Query(ctx, func(cells []string) error {
			if isNamed == nil {
				for _, column := range cells {
					isNamed = append(isNamed, slices.ContainsFunc(named, func(name string) bool { return table.SameName(name, column) }))
				}
				return write(cells)
			}
			for i := range cells {
				if !isNamed[i] {
					cells[i] = ""
				}
			}
			return write(cells)
		})
		if err != nil { // the copy's state is kept on disk
			text := bilingual.Of(err)
			return bilingual.Error("%s", "%s", bilingual.Text{EN: c.config.Redact(text.EN), JA: c.config.Redact(text.JA)})
		}
		return nil
	})
}

func (r remote) describe() Description { return r.description }

func (r remote) version() (version, error) {
	state := r.copy.State()
	v := version{name: r.name, due: r.copy.Due(state)}
	if state.Problem.EN != "" {
		v.failure = errors.New(state.Problem.In(r.language))
	}
	switch {
	case state.Digest != "":
	case v.failure != nil:
		return v, v.failure
	default:
		return v, errors.New(r.language.Pick("the table has not been fetched yet", "表をまだ取得していません"))
	}
	v.tag, v.time = fmt.Sprint(state.Digest, state.Tried.UnixNano()), state.Succeeded
	v.content, v.digest = blob{state.Path, state.Data}, state.Digest
	return v, nil
}

func (r remote) fetch(ctx context.Context) { r.copy.Refresh(ctx) }

func (r remote) fetching() bool { return r.copy.Busy() }
