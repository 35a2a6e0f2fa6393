package catalog

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

const (
	missesPerPage  = 20
	offeredItems   = 3
	choosableItems = 30
	// checkDepth is how far down the matches an alias's item may be.
	checkDepth = 100
)

type missView struct {
	activity.Miss
	Title   string // of its catalog, if there are several
	Found   string // the item that it finds by now
	Offered []Item
}

type aliasView struct {
	storedAlias
	Passes bool
}

type missesPage struct {
	Misses  []missView
	Pager   console.Pager
	Aliases []aliasView
	Failing int
	Days    int
}

// freshLists returns every catalog by name, with all that has been published taken in.
func (v *visit) freshLists() (map[string]priceList, []storedAlias, error) {
	current, err := v.overlay.Sync(v.Ctx)
	lists := map[string]priceList{}
	for i := range v.Config.Catalogs {
		if s := v.listOf(&v.Config.Catalogs[i]); v.status(s).Digest != "" {
			lists[s.Name] = s
		}
	}
	return lists, current.Aliases, err
}

func (v *visit) misses() error {
	lists, aliases, err := v.freshLists()
	if err = cmp.Or(err, v.Activity.Save(v.Ctx)); err != nil {
		return err
	}
	misses, err := v.Activity.Misses(v.Ctx)
	if err != nil {
		return err
	}
	misses = slices.DeleteFunc(misses, func(m activity.Miss) bool { return v.catalogs[m.Catalog] == nil })
	page := missesPage{Days: int(activity.MissLifetime.Hours() / 24)}
	var offset int
	offset, page.Pager = v.Page(len(misses), missesPerPage)
	for _, miss := range misses[offset:min(offset+missesPerPage, len(misses))] {
		view := missView{Miss: miss}
		if s, ok := lists[miss.Catalog]; ok {
			if err := v.advise(s, &view); err != nil {
				return err
			}
		}
		page.Misses = append(page.Misses, view)
	}
	for _, alias := range aliases {
		if s, ok := lists[alias.Catalog]; ok {
			view := aliasView{alias, v.finds(s, alias)}
			if page.Aliases = append(page.Aliases, view); !view.Passes {
				page.Failing++
			}
		}
	}
	return v.Render(missesRoute, "misses", web.Page{Title: v.Language.Pick("Searches that found nothing", "見つからなかった検索"), Data: page})
}

// advise looks for what a miss may have meant.
func (v *visit) advise(s priceList, miss *missView) error {
	if len(v.catalogs) > 1 {
		miss.Title = s.Title
	}
	if strings.Contains(miss.Query, activity.Mask) { // it is no longer what was typed
		return nil
	}
	matches, near, err := s.Find(v.Ctx, miss.Query, offeredItems)
	if miss.Offered = distinctNames(near); len(matches) > 0 {
		miss.Found = matches[0].Name
	}
	return err
}

// distinctNames leaves one item of each name, since an alias goes by the name.
func distinctNames(items []Item) []Item {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item Item) bool {
		defer func() { seen[item.Name] = true }()
		return seen[item.Name]
	})
}

// finds is an alias's check: a search for its word has its item among the matches.
func (v *visit) finds(s priceList, alias storedAlias) bool {
	matches, _, _ := s.Find(v.Ctx, alias.Word, checkDepth) // a catalog that fails finds nothing
	return slices.ContainsFunc(matches, func(item Item) bool { return item.Name == alias.Target })
}

type choicePage struct {
	Catalog, Miss string
	Word, Search  string
	Items         []Item
	Problem       string
	MaxLength     int
}

func (v *visit) chooseItem() error { return v.showChoice(http.StatusOK, "") }

func (v *visit) showChoice(status int, problem string) error {
	s, err := v.list()
	if err != nil {
		return err
	}
	page := choicePage{
		Catalog: s.Name, Miss: v.Value("miss"), Word: v.aliasWord(), Search: v.Value("search"),
		Problem: problem, MaxLength: search.MaxQueryLength,
	}
	if text := cmp.Or(page.Search, page.Word); text != "" {
		matches, near, err := s.Find(v.Ctx, text, choosableItems)
		if err != nil {
			return err
		}
		page.Items = distinctNames(append(matches, near...))
	}
	if len(page.Items) == 0 && page.Search == "" && v.status(s).Items <= choosableItems { // a short list needs no search
		all, err := s.Items(v.Ctx)
		if err != nil {
			return err
		}
		page.Items = distinctNames(all)
	}
	name := "choose"
	if v.Value("part") == "items" { // for searching as one types
		v.RenderPart(name, "items", page)
		return nil
	}
	return v.Render(missesRoute, name, web.Page{Status: status, Title: v.Language.Pick("Choose the item", "品目を選ぶ"), Data: page})
}

// aliasWord is the word in the form, or else the miss itself.
func (v *visit) aliasWord() string {
	word := cmp.Or(v.Value("word"), v.Value("miss"))
	return strings.Join(strings.Fields(strings.ReplaceAll(word, activity.Mask, " ")), " ")
}

func (v *visit) addAlias() error {
	s, err := v.list()
	if err != nil {
		return err
	}
	item, err := s.Quote(v.Ctx, v.Value("item"))
	if err != nil {
		return v.showChoice(http.StatusUnprocessableEntity,
			v.Language.Pick("That item is no longer listed. Choose another.", "その品目は価格表にありません。選び直してください。"))
	}
	alias := storedAlias{Catalog: s.Name, Word: v.aliasWord(), Target: item.Name}
	if utf8.RuneCountInString(alias.Word) > search.MaxQueryLength || !strings.ContainsFunc(alias.Word, isLetterOrDigit) {
		return v.showChoice(http.StatusUnprocessableEntity, v.Language.Pick("Write the word that customers use.", "お客様が使う言葉を入力してください。"))
	}
	if v.status(s).Problem != nil { // an alias is indexed with the table
		return v.Refuse(http.StatusConflict,
			"The newest price file cannot be read, so no alias can be added. Prices says what is wrong with it.",
			"最新の価格表を読み込めないため、別名を登録できません。原因は「価格表」の画面で確認できます。")
	}
	if err := v.overlay.store.addAlias(v.Ctx, v.Actor, alias); err != nil {
		return err
	}
	status, err := v.takeEffect(s)
	if err != nil {
		return err
	}
	// An index that outlasts the page's wait says nothing against the alias.
	stillIndexing := status.Problem != nil && s.update.running()
	if !stillIndexing && !v.finds(s, alias) {
		return v.retract(s, alias)
	}
	if err := v.Activity.ForgetMiss(v.Ctx, s.Name, v.Value("miss")); err != nil {
		return err
	}
	return v.Done(missesRoute, "aliased")
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// retract takes back an alias that would be a check which never passes.
func (v *visit) retract(s priceList, alias storedAlias) error {
	if err := v.overlay.store.removeAlias(v.Ctx, v.Actor, s.Name, alias.Word); err != nil {
		return err
	}
	if _, err := v.takeEffect(s); err != nil {
		return err
	}
	return v.showChoice(http.StatusUnprocessableEntity, v.Language.Pick(
		"Even as an alias, this did not find the item, so it was not kept. Shorten it to the name alone.",
		"別名にしてもこの品目が見つからなかったため、登録していません。呼び名の部分だけに縮めてください。"))
}

func (v *visit) removeAlias() error {
	s, err := v.list()
	if err == nil {
		err = v.overlay.store.removeAlias(v.Ctx, v.Actor, s.Name, v.Value("word"))
	}
	if err == nil {
		_, err = v.takeEffect(s)
	}
	if err != nil {
		return err
	}
	return v.Done(missesRoute, "unaliased")
}

func (v *visit) dismiss() error {
	if err := v.Activity.ForgetMiss(v.Ctx, v.R.PathValue("catalog"), v.Value("miss")); err != nil {
		return err
	}
	return v.Done(missesRoute, "")
}
