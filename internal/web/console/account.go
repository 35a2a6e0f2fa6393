package console

import (
	"net/http"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// accountSection is what everybody may do with their own account.
func (c *console) accountSection() Section {
	section := Section{
		Scope:     anyStaff,
		Templates: templateFiles,
		Routes: map[string]Handler{
			"GET " + accountRoute:                  (*Visit).accountPage,
			"POST " + accountRoute:                 (*Visit).changePassword,
			"POST " + accountRoute + "/disconnect": (*Visit).disconnectOwn,
			"POST /admin/signout":                  (*Visit).signOut,
		},
		Actions: map[string]bilingual.Text{
			"set password": {EN: "Password set", JA: "パスワードを設定"},
			"connect":      {EN: "Assistant connected", JA: "アシスタントを接続"},
			"disconnect":   {EN: "Assistant disconnected", JA: "アシスタントの接続を解除"},
		},
	}
	if c.Config.Auth.SignIn && !c.Config.Pages.Off() {
		section.Tabs = []Tab{{Title: bilingual.Text{EN: "Tools", JA: "ツール"}, Route: "/", Icon: "tool"}}
	}
	return section
}

// assistants is the data of the template of that name.
type assistants struct {
	Connections []account.Connection
	To, Token   string // of the form that ends a connection
}

func (v *Visit) assistantsOf(name, to string) (assistants, error) {
	connections, err := v.accounts.Connections(v.Ctx, name)
	return assistants{connections, to, v.session.FormToken()}, err
}

type accountPage struct {
	Name, Problem string
	ManagesStaff  bool
	Endpoint      string // that a person adds to an assistant; "" without `signin`
	Assistants    assistants
}

func (v *Visit) accountPage() error { return v.showAccount(http.StatusOK, "") }

func (v *Visit) showAccount(status int, problem string) (err error) {
	page := accountPage{Name: v.session.Account.Name, Problem: problem, ManagesStaff: v.may(madoguchi.AllScopes)}
	if v.Config.Auth.SignIn {
		page.Endpoint = v.Config.URL + auth.StaffPath
	}
	if page.Assistants, err = v.assistantsOf(page.Name, accountRoute+"/disconnect"); err != nil {
		return err
	}
	return v.Render(accountRoute, "account", web.Page{Status: status, Title: v.Language.Pick("Account", "アカウント"), Data: page})
}

func (v *Visit) changePassword() error {
	person := *v.session.Account
	err := v.checkPassword(&person)
	if err == nil {
		person.PasswordHash, err = v.newPassword()
	}
	if err == nil {
		err = v.accounts.SetPassword(v.Ctx, v.Actor, person.Name, person.PasswordHash)
	}
	if err != nil {
		return orAgain(err, v.showAccount)
	}
	return v.startSession(&person, accountRoute, "password")
}

func (v *Visit) disconnectOwn() error { return v.disconnect(v.session.Account.Name, accountRoute) }

// disconnect ends the form's connection, if it is one of that person's.
func (v *Visit) disconnect(name, route string) error {
	connections, err := v.accounts.Connections(v.Ctx, name)
	if i := slices.IndexFunc(connections, func(c account.Connection) bool { return c.ID == v.Value("connection") }); i >= 0 {
		err = v.accounts.Disconnect(v.Ctx, v.Actor, &connections[i])
	}
	if err != nil {
		return err
	}
	return v.Done(route, "disconnected")
}
