package console

import (
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	// knownCookie marks a browser that has signed in with an account's present password.
	knownCookie   = "madoguchi_known"
	knownLifetime = 365 * 24 * time.Hour
)

// sessionCookie returns the cookie's name, and the route under which it is sent. That
// is the whole site only where private tools have pages. The names differ so that a
// cookie from before a change of the config cannot hide the newer one.
func sessionCookie(cfg *config.Config) (name, route string) {
	if cfg.Auth.SignIn {
		return "madoguchi_staff", "/"
	}
	return "madoguchi_session", HomeRoute
}

// A Session is a browser that is signed in.
type Session struct {
	Account *account.Account
	secret  string
}

// SessionOf returns the session that r belongs to, or nil.
func SessionOf(r *http.Request, cfg *config.Config, st *store.Store) (*Session, error) {
	name, _ := sessionCookie(cfg)
	secret := cookie(r, name)
	person, err := account.In(st).OfSession(r.Context(), secret)
	if person == nil {
		return nil, err
	}
	return &Session{person, secret}, nil
}

// FormToken goes in every form, for browsers too old to say where a post came from.
func (s *Session) FormToken() string { return account.Digest("form " + s.secret) }

func cookie(r *http.Request, name string) string {
	if cookie, err := r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

func (v *Visit) setCookie(name, route, value string, lifetime time.Duration) {
	http.SetCookie(v.W, &http.Cookie{
		Name: name, Value: value, Path: (&url.URL{Path: v.Site.Base(v.R) + route}).EscapedPath(), MaxAge: int(lifetime.Seconds()),
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // Strict would ask for the password after each link in a mail
		Secure:   v.overHTTPS(),
	})
}

// overHTTPS reports whether the browser's end of a post is, or should be, encrypted.
func (v *Visit) overHTTPS() bool {
	origin, _ := url.Parse(v.R.Header.Get("Origin"))
	if origin != nil && origin.Scheme == "http" && slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, origin.Hostname()) {
		return false // a trial of a config whose url is elsewhere
	}
	return v.R.TLS != nil || origin != nil && origin.Scheme == "https" ||
		strings.HasPrefix(v.Config.URL, "https:") || v.R.Header.Get("X-Forwarded-Proto") == "https"
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (v *Visit) findSession() (err error) {
	if v.session, err = SessionOf(v.R, v.Config, v.Store); v.session != nil {
		v.Actor = v.session.Account.Actor("console")
	}
	return err
}

func (v *Visit) requireSession() error {
	if err := v.findSession(); err != nil || v.session != nil {
		return err
	}
	return v.sendToSignIn()
}

func (v *Visit) sendToSignIn() error {
	v.Site.Redirect(v.W, v.R, SignInLink(v.R))
	return ErrAnswered
}

// SignInLink returns the route of the sign-in page, which then leads back to the page that r asks for.
func SignInLink(r *http.Request) string {
	if r.Method != http.MethodGet || r.URL.Path == HomeRoute {
		return signInRoute
	}
	back := url.URL{Path: r.URL.Path, RawQuery: r.URL.RawQuery}
	return signInRoute + "?" + url.Values{"next": {back.RequestURI()}}.Encode()
}

// nextRoute returns where a visitor goes after signing in. Anybody can write that
// into a link, so it must be a page of this site however a browser reads it.
func nextRoute(asked string) string {
	path, _, _ := strings.Cut(asked, "?")
	isOurs := path == "/" || strings.HasPrefix(path, HomeRoute+"/") || strings.HasPrefix(path, "/tools/")
	unusual := func(r rune) bool { return r <= ' ' || r == '\\' }
	if !isOurs || strings.Contains(path, "..") || strings.ContainsFunc(asked, unusual) {
		return HomeRoute
	}
	return asked
}

// may reports whether the visitor has a section's scope.
func (v *Visit) may(scope string) bool {
	return scope == anyStaff || account.Includes(v.Config.Auth.WithImplied(v.session.Account.Scopes), scope)
}

func requireScope(scope string) Handler {
	return func(v *Visit) error {
		switch {
		case v.may(scope):
			return nil
		case v.R.Method == http.MethodGet && strings.TrimSuffix(v.R.URL.Path, "/") == HomeRoute:
			v.Site.Redirect(v.W, v.R, v.firstRoute())
			return ErrAnswered
		}
		return v.Refuse(http.StatusForbidden, "Your account may not use this page. Ask the owner.",
			"このアカウントでは、このページを利用できません。管理者に依頼してください。")
	}
}

// firstRoute is where someone lands who may not see HomeRoute.
func (v *Visit) firstRoute() string {
	if tabs := v.tabs(); len(tabs) > 0 {
		return tabs[0].Route
	}
	return accountRoute
}

func (v *Visit) requireToken() error {
	if v.R.Method != http.MethodPost || same(v.R.PostForm.Get("token"), v.session.FormToken()) {
		return nil
	}
	return v.Refuse(http.StatusForbidden, "That page was out of date, so nothing was done. Open it again.",
		"ページが古くなっていたため、何も行っていません。開き直してください。")
}

func (v *Visit) startSession(person *account.Account, route, done string) error {
	secret, err := v.accounts.StartSession(v.Ctx, person)
	if errors.Is(err, account.ErrUnknown) { // the password has just been replaced
		return v.sendToSignIn()
	} else if err != nil {
		return err
	}
	name, cookieRoute := sessionCookie(v.Config)
	v.setCookie(name, cookieRoute, secret, account.SessionLifetime)
	v.setCookie(knownCookie, HomeRoute, knownMark(person), knownLifetime)
	return v.Done(route, done)
}

func (v *Visit) signOut() error {
	if err := v.accounts.EndSession(v.Ctx, v.session.secret); err != nil {
		return err
	}
	name, route := sessionCookie(v.Config)
	v.setCookie(name, route, "", -time.Second)
	return v.Done(signInRoute, "signed-out")
}
