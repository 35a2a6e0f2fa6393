package fetch

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

const (
	// perPage is the most that WordPress allows.
	perPage = 100
	// maxPageSize bounds the memory that one page of a collection may take.
	maxPageSize = 32 << 20
	// maxPages ends the walk of a site that never stops.
	maxPages = 10_000
)

// WordPress is the REST API of one site.
type WordPress struct {
	client *Client
	// root ends in /wp-json/, or with plain permalinks holds ?rest_route=/.
	root *url.URL
}

// WordPress finds the API of the site at an address. Its pages name the API in a
// header. Where a plugin removes that, the two usual places are tried with route.
func (c *Client) WordPress(ctx context.Context, address, route string) (*WordPress, error) {
	home, err := c.Get(ctx, address)
	if err != nil {
		return nil, err
	}
	_ = home.Body.Close()
	if root := linkedRoot(home); root != nil {
		return &WordPress{c, root}, nil
	}
	base, _ := url.Parse(address) // Get has parsed it
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/wp-json") + "/"
	base.RawQuery, base.Fragment = "", ""
	pretty := &WordPress{c, base.JoinPath("wp-json/")}
	if _, err := pretty.page(ctx, route, url.Values{"per_page": {"1"}}, new([]struct{})); err == nil {
		return pretty, nil
	}
	base.RawQuery = "rest_route=/"
	return &WordPress{c, base}, nil
}

func linkedRoot(page *http.Response) *url.URL {
	for link := range strings.SplitSeq(strings.Join(page.Header.Values("Link"), ","), ",") {
		target, parameters, _ := strings.Cut(link, ">")
		root, err := page.Request.URL.Parse(strings.TrimPrefix(strings.TrimSpace(target), "<"))
		if err == nil && strings.Contains(parameters, `rel="https://api.w.org/"`) && mayFollow(page.Request.URL, root) {
			return root
		}
	}
	return nil
}

func (w *WordPress) address(route string, parameters url.Values) string {
	u, query := *w.root, w.root.Query()
	if query.Has("rest_route") {
		query.Set("rest_route", "/"+route)
	} else {
		u = *u.JoinPath(route)
	}
	maps.Copy(query, parameters)
	u.RawQuery = query.Encode()
	return u.String()
}

// page decodes one reply, and returns the size of the whole collection, or -1 if it is not told.
func (w *WordPress) page(ctx context.Context, route string, parameters url.Values, into any) (total int, err error) {
	reply, err := w.client.Get(ctx, w.address(route, parameters))
	if err != nil {
		return 0, err
	}
	defer reply.Body.Close()
	const blocked = "a security plugin may block the REST API, or the host may refuse it from abroad, as Xserver does by default"
	const blockedJA = "セキュリティ用のプラグインが REST API を止めているか、サーバーが国外からの接続を制限している可能性があります" +
		"（エックスサーバーでは「WordPressセキュリティ設定」で変更できます）"
	switch reply.StatusCode {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden:
		return 0, bilingual.Error("%w; "+blocked, "%w。"+blockedJA, errStatus(reply.StatusCode))
	case http.StatusNotFound:
		return 0, bilingual.Error("the site has no %s; check the address, and that the plugin which provides it is active",
			"このサイトには %s がありません。アドレスと、プラグインが有効になっているかを確認してください", route)
	default:
		return 0, errStatus(reply.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(reply.Body, maxPageSize))
	if err != nil {
		return 0, err
	}
	text := jsontext.Value(strings.TrimPrefix(string(data), "\ufeff")) // from a theme's file that was saved with one
	if text.Kind() != '[' || json.Unmarshal(text, into, jsontext.AllowInvalidUTF8(true)) != nil {
		return 0, bilingual.Error("the reply is not WordPress's data; check the address; "+blocked,
			"WordPress のデータではない応答が返されました。アドレスを確認してください。"+blockedJA)
	}
	if total, err = strconv.Atoi(reply.Header.Get("X-WP-Total")); err != nil {
		return -1, nil // a cache in between may drop the header
	}
	return total, nil
}

// Entry is a member of a collection. A struct that Walk decodes embeds it.
type Entry struct {
	ID int64 `json:"id"`
}

func (e Entry) id() int64 { return e.ID }

// Walk visits every member of a collection, such as wp/v2/pages, in the order of
// their ids. If it fails, the caller must drop what it has seen: a member that is
// deleted during the walk moves another to a page that was already read.
func Walk[T interface{ id() int64 }](ctx context.Context, w *WordPress, route string, filter url.Values, visit func(T) error) error {
	parameters := url.Values{"per_page": {strconv.Itoa(perPage)}, "orderby": {"id"}, "order": {"asc"}}
	maps.Copy(parameters, filter)
	changed := bilingual.Error("the list changed or broke off while it was being read",
		"一覧の読み込み中に内容が変わったか、途中で終わりました")
	seen, expected := map[int64]bool{}, 0
	for number := 1; number <= maxPages; number++ {
		parameters.Set("page", strconv.Itoa(number))
		var members []T
		total, err := w.page(ctx, route, parameters, &members)
		if err != nil {
			return err
		}
		if number > 1 && total != expected {
			return changed
		}
		expected = total
		for _, member := range members {
			if seen[member.id()] {
				return changed
			}
			seen[member.id()] = true
			if err := visit(member); err != nil {
				return err
			}
		}
		switch {
		case len(seen) == total, total < 0 && len(members) < perPage:
			return nil
		case len(members) == 0:
			return changed
		}
	}
	return bilingual.Error("the list is longer than %d entries", "一覧が %d 件を超えています", maxPages*perPage)
}
