package console

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	sessionCookie   = "madoguchi_session"
	sessionLifetime = 30 * 24 * time.Hour
	// knownCookie marks a browser that has signed in with the present password.
	knownCookie   = "madoguchi_known"
	knownLifetime = 365 * 24 * time.Hour

	triesPerCaller = 10
	triesInAll     = 50
	triesWindow    = 15 * time.Minute
)

func (v *Visit) cookie(name string) string {
	if cookie, err := v.R.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

func (v *Visit) setCookie(name, value string, lifetime time.Duration) {
	http.SetCookie(v.W, &http.Cookie{
		Name: name, Value: value, Path: (&url.URL{Path: v.Site.Base(v.R) + HomeRoute}).EscapedPath(), MaxAge: int(lifetime.Seconds()),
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

func (v *Visit) requireSession() error {
	secret := v.cookie(sessionCookie)
	found, err := v.Store.HasSession(v.Ctx, digest(secret))
	switch {
	case err != nil:
		return err
	case !found:
		v.Site.Redirect(v.W, v.R, signInRoute)
		return ErrAnswered
	}
	v.session = secret
	return nil
}

// token goes in every form, for browsers too old to say where a post came from.
func (v *Visit) token() string {
	if v.session == "" {
		return ""
	}
	return digest("form " + v.session)
}

func (v *Visit) requireToken() error {
	if v.R.Method != http.MethodPost || same(v.R.PostForm.Get("token"), v.token()) {
		return nil
	}
	return v.Refuse(http.StatusForbidden, "That page was out of date, so nothing was done. Open it again.",
		"ページが古くなっていたため、何も行っていません。開き直してください。")
}

func (v *Visit) startSession(passwordHash, route, done string) error {
	secret := rand.Text()
	if err := v.Store.StartSession(v.Ctx, digest(secret), passwordHash, sessionLifetime); err != nil {
		return err
	}
	v.setCookie(sessionCookie, secret, sessionLifetime)
	v.setCookie(knownCookie, knownMark(passwordHash), knownLifetime)
	return v.Done(route, done)
}
