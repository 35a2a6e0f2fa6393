package order

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

const (
	// maxCookie is the most bytes of a cart's cookie. Browsers keep 4,096.
	maxCookie    = 3800
	maxCartLines = 50
	cartLifetime = 24 * 60 * 60 // seconds
)

// A cart remembers the items of one form while a visitor looks for more. It is a
// cookie that holds only what the form's own boxes would, so nothing in it is
// trusted, and the server keeps nothing.
type cart struct {
	*Orders
	entry  *config.Form
	fields []*field.Field
}

// A pick is one line of a cart, as its visitor typed it. In JSON it is an argument's line.
type pick struct {
	ID       string `json:"id"`
	Variant  string `json:"variant,omitzero"`
	Quantity string `json:"quantity,omitzero"`
}

// picks are by the name of their field.
type picks map[string][]pick

func (o *Orders) addCart(entry *config.Form, env field.Env) (err error) {
	c := &cart{Orders: o, entry: entry}
	if c.fields, err = buildItemsFields(entry, env); err != nil {
		return err
	}
	for _, items := range c.fields {
		for _, catalog := range items.Catalogs {
			route := "/cart/" + entry.Key + "/" + items.Name
			if len(items.Catalogs) > 1 { // two of them may have one id
				route += "?prefix=" + catalog + ":"
			}
			o.catalogs.LinkCart(catalog, entry.Key, route)
		}
	}
	o.carts[entry.Key] = c
	o.forms.AddStep(entry.Key, form.Step{View: func(view *pages.View) {
		view.Prefill, view.Arrange = c.prefill, c.arrange
		view.Done = func(v *pages.Visit) { picks{}.save(v.W, v.R, v.Site, c.entry.Key) }
	}})
	return nil
}

// viewBeside is how the pages show a tool that takes the form's items. The form's
// own page leads to it, and the cart's box shows the figures of its result.
func (c *cart) viewBeside(tool string) pages.View {
	view := pages.View{ForAssistants: true, Unlisted: true, Prefill: c.prefill, Arrange: c.arrange}
	if tool == c.entry.QuotationTool() {
		view.Receipt = func(jsontext.Value) (number, message string) { return "", "" }
	}
	return view
}

func (o *Orders) mountCarts(mux *http.ServeMux, site *web.Site) {
	mux.Handle("POST /cart/{form}/{field}", site.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.addToCart(w, r, site)
	})))
}

// addToCart looks at neither the config nor a catalog, so it tells nothing of either.
func (o *Orders) addToCart(w http.ResponseWriter, r *http.Request, site *web.Site) {
	r.Body = http.MaxBytesReader(w, r.Body, 4*maxCookie)
	formName, fieldName := r.PathValue("form"), r.PathValue("field")
	added, all := pick{ID: r.URL.Query().Get("prefix") + r.PostFormValue("id")}, loadPicks(r, formName)
	if !slices.Contains(all[fieldName], added) { // as after a double tap
		all[fieldName] = append(all[fieldName], added)
	}
	if !all.save(w, r, site, formName) {
		site.Fail(w, r, http.StatusUnprocessableEntity, o.lang.Pick(
			"No more items fit in one request. Send those that you have chosen first.", "これ以上は追加できません。先に、選んだ品目を送信してください。"))
		return
	}
	site.Redirect(w, r, pages.Link(url.PathEscape(formName), nil))
}

func cookieName(form string) string { return "cart_" + url.QueryEscape(form) }

func loadPicks(r *http.Request, form string) picks {
	var all picks
	if cookie, err := r.Cookie(cookieName(form)); err == nil && len(cookie.Value) <= maxCookie {
		text, _ := base64.RawURLEncoding.DecodeString(cookie.Value) // a damaged cart is an empty one
		if json.Unmarshal(text, &all) == nil && all != nil {
			return all
		}
	}
	return picks{}
}

// save reports whether the cart fits its cookie. If not, the cookie stays as it is.
func (all picks) save(w http.ResponseWriter, r *http.Request, site *web.Site, form string) bool {
	lines := 0
	for _, list := range all {
		lines += len(list)
	}
	text, err := json.Marshal(all)
	cookie := &http.Cookie{ //nolint:gosec // Secure follows the site's address
		Name: cookieName(form), Value: base64.RawURLEncoding.EncodeToString(text), Path: site.Base(r) + "/", MaxAge: cartLifetime,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(site.Policy.PublicURL, "https:"),
	}
	if err != nil || len(cookie.Value) > maxCookie || lines > maxCartLines {
		return false
	}
	if lines == 0 {
		cookie.Value, cookie.MaxAge = "", -1
	}
	if _, missing := r.Cookie(cookie.Name); lines > 0 || missing == nil {
		http.SetCookie(w, cookie)
	}
	return true
}

// prefill fills a newly opened form from the cookie.
func (c *cart) prefill(v *pages.Visit, values url.Values) {
	all := loadPicks(v.R, c.entry.Key)
	for _, items := range c.fields {
		for i, p := range all[items.Name] {
			row := items.Name + "[" + strconv.Itoa(i) + "]."
			values.Set(row+"id", p.ID)
			values.Set(row+"variant", p.Variant)
			values.Set(row+"quantity", p.Quantity)
		}
	}
}
