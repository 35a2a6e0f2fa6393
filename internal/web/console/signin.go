package console

import (
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// throttle counts a guess at a secret, before it is judged, so that guesses sent
// together gain nothing. Strangers share one allowance as well as having their own.
// The owner's browsers have another, so that nobody can lock them out.
func (v *Visit) throttle(passwordHash string) error {
	caller, _ := new(madoguchi.Limits).Allowance(&madoguchi.Caller{Address: v.Site.Policy.Address(v.R)})
	known := passwordHash != "" && same(v.cookie(knownCookie), knownMark(passwordHash))
	if known {
		caller = "known"
	}
	wait, err := v.Store.Allow(v.Ctx, "sign-in "+caller, madoguchi.Rate{Calls: triesPerCaller, Per: triesWindow})
	if err == nil && wait == 0 && !known {
		wait, err = v.Store.Allow(v.Ctx, "sign-in", madoguchi.Rate{Calls: triesInAll, Per: triesWindow})
	}
	if err != nil || wait == 0 {
		return err
	}
	status := v.Site.Policy.Challenge(v.W.Header(), v.R, &madoguchi.Error{Code: madoguchi.RateLimited, RetryAfter: wait})
	return v.Refuse(status, "Too many tries. Try again in %.0f min.",
		"試行回数が多すぎます。%.0f 分後にもう一度お試しください。", math.Ceil(wait.Minutes()))
}

// knownMark cannot be guessed, nor tried against passwords, without the hash's salt.
func knownMark(passwordHash string) string { return digest("known " + passwordHash) }

// checkPassword returns the stored hash if the form's password fits it.
func (v *Visit) checkPassword() (string, error) {
	hash, err := v.Store.PasswordHash(v.Ctx)
	if err != nil {
		return "", err
	}
	if hash == "" {
		return "", v.Refuse(http.StatusForbidden, "No password has been set.", "パスワードが設定されていません。")
	}
	if err := v.throttle(hash); err != nil {
		return "", err
	}
	if !passwordMatches(hash, v.Value("password")) {
		v.Site.Log.Warn("a wrong password was tried at the console", "address", v.Site.Policy.Address(v.R))
		return "", v.Refuse(http.StatusForbidden, "That is not the password.", "パスワードが違います。")
	}
	return hash, nil
}

// newPassword returns the hash of the password that the form gives twice.
func (v *Visit) newPassword() (string, error) {
	if foldPassword(v.Value("new")) != foldPassword(v.Value("again")) {
		return "", v.Refuse(http.StatusUnprocessableEntity, "The two passwords differ.", "2 つのパスワードが一致しません。")
	}
	hash, err := HashPassword(v.Value("new"), v.Config.Language)
	if err != nil {
		return "", &refusal{http.StatusUnprocessableEntity, err.Error()}
	}
	return hash, nil
}

// A passwordForm is the data of the pages that ask for a password.
type passwordForm struct {
	Problem string
	Code    string // the secret of a link
}

// orAgain shows a form again with what was refused.
func orAgain(err error, show func(status int, problem string) error) error {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return show(refused.status, refused.text)
	}
	return err
}

func (v *Visit) signInPage() error { return v.showSignIn(http.StatusOK, "") }

func (v *Visit) showSignIn(status int, problem string) error {
	hash, err := v.Store.PasswordHash(v.Ctx)
	switch {
	case err != nil:
		return err
	case hash == "":
		v.show("closed", web.Page{Status: http.StatusForbidden, Title: v.Language.Pick("The console is closed", "管理画面は閉じています")})
	default:
		v.show("signin", web.Page{Status: status, Title: v.Language.Pick("Sign in", "ログイン"), Data: passwordForm{Problem: problem}})
	}
	return nil
}

func (v *Visit) signIn() error {
	hash, err := v.checkPassword()
	if err != nil {
		return orAgain(err, v.showSignIn)
	}
	return v.startSession(hash, HomeRoute, "")
}

func (v *Visit) signOut() error {
	if err := v.Store.EndSession(v.Ctx, digest(v.session)); err != nil {
		return err
	}
	v.setCookie(sessionCookie, "", -time.Second)
	return v.Done(signInRoute, "signed-out")
}

func (v *Visit) setupPage() error { return v.showSetup(http.StatusOK, "") }

func (v *Visit) showSetup(status int, problem string) error {
	form := passwordForm{Problem: problem}
	if status == http.StatusUnprocessableEntity { // the link was good, and the password not
		form.Code = v.R.PostForm.Get("code")
	}
	v.show("setup", web.Page{Status: status, Title: v.Language.Pick("Choose a password", "パスワードの設定"), Data: form})
	return nil
}

// setUp is not throttled: a secret has 130 bits, and nothing costly is done without one.
func (v *Visit) setUp() error {
	var hash string
	invitation, err := v.invitation(v.Ctx, v.R.PostForm.Get("code"))
	if err == nil {
		hash, err = v.newPassword()
	}
	if err == nil {
		err = v.Store.AcceptInvitation(v.Ctx, v.Actor, invitation, hash)
	}
	if errors.Is(err, store.ErrInvitation) {
		err = v.Refuse(http.StatusForbidden,
			"This link is incomplete, used or expired. “madoguchi password --link” makes a new one, and so does a new bundle.",
			"このリンクは不完全か、使用済みか、期限切れです。「madoguchi password --link」を実行するか、bundle を作り直すと、新しいリンクが発行されます。")
	}
	if err != nil {
		return orAgain(err, v.showSetup)
	}
	return v.startSession(hash, HomeRoute, "welcome")
}

func (v *Visit) account() error { return v.showAccount(http.StatusOK, "") }

func (v *Visit) showAccount(status int, problem string) error {
	return v.Render(accountRoute, "account", web.Page{Status: status, Title: v.Language.Pick("Account", "アカウント"), Data: passwordForm{Problem: problem}})
}

func (v *Visit) changePassword() error {
	hash, err := v.checkPassword()
	if err == nil {
		hash, err = v.newPassword()
	}
	if err == nil {
		err = v.Store.SetPasswordHash(v.Ctx, v.Actor, hash)
	}
	if err != nil {
		return orAgain(err, v.showAccount)
	}
	return v.startSession(hash, accountRoute, "password")
}
