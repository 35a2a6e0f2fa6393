package pages

import (
	"crypto/subtle"
	"net/http"

	"github.com/madoguchi-mcp/madoguchi"
)

// sessionArgument carries a signed-in visitor's form token.
const sessionArgument = ":session"

// SignIn lets staff use the pages of private tools.
type SignIn struct {
	// Visitor returns who is signed in, and what their forms must repeat. That is "" for a stranger.
	Visitor func(*http.Request) (caller madoguchi.Caller, formToken string, err error)
	// Link returns the route of a sign-in page that leads back to what a request asks for.
	Link func(*http.Request) string
}

// identify makes a signed-in visitor the caller. A browser sends its cookie whoever
// wrote the form, so a post without the form token stays anonymous. identify has
// answered by itself if it returns false.
func (v *Visit) identify() bool {
	if v.SignIn == nil {
		return true
	}
	caller, token, err := v.SignIn.Visitor(v.R)
	if err != nil { // public pages work without the store
		v.Site.Log.Error("a session was not read", "error", err)
	}
	if token == "" {
		return true
	}
	if v.R.Method == http.MethodPost {
		v.uploadLimit = maxStaffUpload
		values, ok := v.readForm(v)
		if !ok || subtle.ConstantTimeCompare([]byte(values.Get(sessionArgument)), []byte(token)) != 1 {
			return ok
		}
	}
	caller.Address = v.caller.Address
	v.caller, v.formToken = caller, token
	return true
}

// noSuchTool answers alike for a private tool and for none.
func (v *Visit) noSuchTool() {
	switch {
	case v.SignIn == nil || v.formToken != "":
		v.Site.NotFound(v.W, v.R)
	case v.R.Method == http.MethodPost:
		v.Site.Fail(v.W, v.R, http.StatusForbidden, v.Language.Pick(
			"That page was out of date, or you are signed out, so nothing was done. Open it again.",
			"ページが古くなったか、ログアウトしているため、何も行っていません。開き直してください。"))
	default:
		v.Site.Redirect(v.W, v.R, v.SignIn.Link(v.R))
	}
}
