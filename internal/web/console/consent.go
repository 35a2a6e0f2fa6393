package console

import (
	"errors"
	"net/http"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/authserver"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// mountConsent adds the authorization endpoint. Consent is asked for every time.
func (c *console) mountConsent(mux *http.ServeMux) {
	mux.Handle("GET "+authserver.AuthorizePath, c.handle(c.frame,
		(*Visit).keepOpener, (*Visit).findSession, (*Visit).readForm, (*Visit).askConsent))
	mux.Handle("POST "+authserver.AuthorizePath, c.handle(c.frame,
		(*Visit).keepOpener, (*Visit).requireSession, (*Visit).readForm, (*Visit).requireToken, (*Visit).takeConsent))
}

// keepOpener lets a client that opened this page in a pop-up hear from it at the end.
func (v *Visit) keepOpener() error {
	v.W.Header().Del("Cross-Origin-Opener-Policy")
	return nil
}

// readRequest answers by itself for a request that is rejected.
func (v *Visit) readRequest() (*authserver.Request, error) {
	request, err := v.OAuth.Read(v.Ctx, v.R.URL.Query(), v.session != nil)
	if rejection, ok := errors.AsType[*authserver.Rejection](err); ok {
		title := v.Language.Pick("This assistant cannot be connected", "このアシスタントは接続できません")
		v.show("rejected", web.Page{Status: http.StatusBadRequest, Title: title, Data: rejection})
		return nil, ErrAnswered
	}
	return request, err
}

type consentPage struct {
	*authserver.Request
	Name      string
	Scopes    []string
	To, Other string // where the form posts, and where another person signs in
}

func (v *Visit) askConsent() error {
	request, err := v.readRequest()
	if err != nil {
		return err
	}
	if v.session == nil {
		return v.sendToSignIn()
	}
	// Chrome applies form-action to every redirect that follows the post, and those are the client's.
	const policy = "Content-Security-Policy"
	v.W.Header().Set(policy, strings.Replace(v.W.Header().Get(policy), " form-action 'self';", "", 1))
	v.show("consent", web.Page{Title: v.Language.Pick("Connect an assistant", "アシスタントの接続"), Data: consentPage{
		Request: request, Name: v.session.Account.Name, Scopes: v.OAuth.Scopes(&request.Connection, v.session.Account),
		To: authserver.AuthorizePath + "?" + v.R.URL.Query().Encode(), Other: SignInLink(v.R),
	}})
	return nil
}

func (v *Visit) takeConsent() error {
	request, err := v.readRequest()
	if err != nil {
		return err
	}
	back := v.OAuth.Deny(request)
	if v.R.PostForm.Get("decision") == "allow" {
		back, err = v.OAuth.Approve(v.Ctx, request, v.session.Account)
	}
	if errors.Is(err, account.ErrUnknown) { // the password has just been replaced
		return v.sendToSignIn()
	} else if err != nil {
		return err
	}
	http.Redirect(v.W, v.R, back, http.StatusSeeOther) // with 307, the browser would post the form to the client
	return nil
}
