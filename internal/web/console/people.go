package console

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

const peopleRoute = "/admin/people"

// peopleSection needs every scope, since whoever has it can give any.
func (c *console) peopleSection() Section {
	section := Section{
		Scope:     madoguchi.AllScopes,
		Templates: templateFiles,
		Routes: map[string]Handler{
			"GET " + peopleRoute:                  (*Visit).peoplePage,
			"POST " + peopleRoute:                 (*Visit).addPerson,
			"POST " + peopleRoute + "/link":       (*Visit).inviteAgain,
			"POST " + peopleRoute + "/scopes":     (*Visit).setScopes,
			"POST " + peopleRoute + "/remove":     (*Visit).removePerson,
			"POST " + peopleRoute + "/disconnect": func(v *Visit) error { return v.disconnect(v.Value("name"), peopleRoute) },
		},
		Actions: map[string]bilingual.Text{
			"user add":    {EN: "Person added", JA: "スタッフを追加"},
			"user invite": {EN: "Password link made", JA: "パスワード設定リンクを発行"},
			"user scopes": {EN: "Permissions changed", JA: "権限を変更"},
			"user remove": {EN: "Person removed", JA: "スタッフを削除"},
		},
	}
	if c.Config.Auth.SignIn { // otherwise few shops need it, and the account page links to it
		section.Tabs = []Tab{{Title: bilingual.Text{EN: "Staff", JA: "スタッフ"}, Route: peopleRoute, Icon: "user"}}
	}
	return section
}

// A scopeChoice is a box that gives a scope.
type scopeChoice struct {
	Scope, Opens string
	Held         bool
}

// scopeChoices offers every scope that opens something, and any other that is held.
func (c *console) scopeChoices(held []string) []scopeChoice {
	opens := map[string][]string{}
	for _, section := range c.sections {
		for _, tab := range section.Tabs {
			opens[section.scope()] = append(opens[section.scope()], tab.Title.In(c.Language))
		}
	}
	for scope, titles := range c.ToolScopes() {
		opens[scope] = append(opens[scope], titles...)
	}
	for broad, narrow := range c.Config.Auth.Implies {
		opens[broad] = append(opens[broad], narrow...)
	}
	for _, scope := range held {
		if _, offered := opens[scope]; !offered {
			opens[scope] = nil
		}
	}
	delete(opens, anyStaff)
	delete(opens, madoguchi.AllScopes)
	var choices []scopeChoice
	for _, scope := range slices.Sorted(maps.Keys(opens)) {
		text := strings.Join(opens[scope], c.Language.Pick(", ", "、"))
		choices = append(choices, scopeChoice{scope, cmp.Or(text, scope), slices.Contains(held, scope)})
	}
	everything := c.Language.Pick("Everything, including this page", "すべて（このページを含む）")
	return append(choices, scopeChoice{madoguchi.AllScopes, everything, slices.Contains(held, madoguchi.AllScopes)})
}

type personRow struct {
	Name             string
	IsOwner, Invited bool
	Choices          []scopeChoice
	Assistants       assistants
}

type peoplePage struct {
	People  []personRow
	Choices []scopeChoice // for a new person
	Problem string
	// Link has just been made for LinkFor. It is shown this once.
	Link, LinkFor string
}

func (v *Visit) peoplePage() error { return v.showPeople(http.StatusOK, peoplePage{}) }

func (v *Visit) showPeople(status int, page peoplePage) error {
	all, err := v.accounts.All(v.Ctx)
	if err != nil {
		return err
	}
	for _, a := range all {
		row := personRow{Name: a.Name, IsOwner: a.Name == account.Owner, Invited: a.PasswordHash == "", Choices: v.scopeChoices(a.Scopes)}
		if row.Assistants, err = v.assistantsOf(a.Name, peopleRoute+"/disconnect"); err != nil {
			return err
		}
		page.People = append(page.People, row)
	}
	page.Choices = v.scopeChoices(nil)
	return v.Render(peopleRoute, "people", web.Page{Status: status, Title: v.Language.Pick("Staff", "スタッフ"), Data: page})
}

// orPeople shows the page again with what is wrong about the form's name.
func (v *Visit) orPeople(err error) error {
	if problem, ok := account.Explain(err, v.Value("name"), v.Language); ok {
		return v.showPeople(http.StatusUnprocessableEntity, peoplePage{Problem: problem})
	}
	return err
}

func (v *Visit) chosenScopes() []string {
	return slices.DeleteFunc(v.R.PostForm["scope"], func(scope string) bool { return !config.IsScope(scope) })
}

func (v *Visit) addPerson() error {
	if err := v.accounts.Add(v.Ctx, v.Actor, v.Value("name"), "", store.Grants{Scopes: v.chosenScopes()}); err != nil {
		return v.orPeople(err)
	}
	return v.inviteAgain()
}

func (v *Visit) inviteAgain() error {
	link, err := InviteStaff(v.Ctx, v.Store, v.Actor, v.Value("name"))
	if err != nil {
		return v.orPeople(err)
	}
	return v.showPeople(http.StatusOK, peoplePage{Link: link.At(v.Address(v.R)), LinkFor: link.Account})
}

func (v *Visit) setScopes() error {
	if err := v.accounts.SetScopes(v.Ctx, v.Actor, v.Value("name"), v.chosenScopes()); err != nil {
		return v.orPeople(err)
	}
	return v.Done(peopleRoute, "staff-scopes")
}

func (v *Visit) removePerson() error {
	if err := v.accounts.Remove(v.Ctx, v.Actor, v.Value("name")); err != nil && !errors.Is(err, account.ErrUnknown) {
		return v.orPeople(err)
	}
	return v.Done(peopleRoute, "staff-removed")
}
