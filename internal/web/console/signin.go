package console

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/authserver"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

const (
	triesPerCaller = 10
	triesInAll     = 50
	triesWindow    = 15 * time.Minute
)

// throttle counts a guess at a password, before it is judged, so that guesses sent
// together gain nothing. Strangers share one allowance as well as having their own.
// Each person's browsers have another, so that nobody can lock them out. person may be nil.
func (v *Visit) throttle(person *account.Account) error {
	caller, _ := new(madoguchi.Limits).Allowance(&madoguchi.Caller{Address: v.Site.Policy.Address(v.R)})
	known := person != nil && person.PasswordHash != "" && same(cookie(v.R, knownCookie), knownMark(person))
	if known {
		caller = "known " + person.Name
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
func knownMark(person *account.Account) string { return account.Digest("known " + person.PasswordHash) }

// checkPassword refuses the form's password unless it is that of person, who may be nil.
func (v *Visit) checkPassword(person *account.Account) error {
	if err := v.throttle(person); err != nil || person.HasPassword(v.R.PostForm.Get("password")) {
		return err
	}
	v.Site.Log.Warn("a wrong password was tried at the console", "address", v.Site.Policy.Address(v.R))
	if v.Value("name") != "" {
		return v.Refuse(http.StatusForbidden, "The name or the password is wrong.", "名前かパスワードが違います。")
	}
	return v.Refuse(http.StatusForbidden, "That is not the password.", "パスワードが違います。")
}

// newPassword returns the hash of the password that the form gives twice.
func (v *Visit) newPassword() (string, error) {
	if account.FoldPassword(v.Value("new")) != account.FoldPassword(v.Value("again")) {
		return "", v.Refuse(http.StatusUnprocessableEntity, "The two passwords differ.", "2 つのパスワードが一致しません。")
	}
	hash, err := account.HashPassword(v.Value("new"), v.Config.Language)
	if err != nil {
		return "", &refusal{http.StatusUnprocessableEntity, err.Error()}
	}
	return hash, nil
}

// orAgain shows a form again with what was refused.
func orAgain(err error, show func(status int, problem string) error) error {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return show(refused.status, refused.text)
	}
	return err
}

// isOpen reports whether anybody has a password, and whether there are staff besides the owner.
func (v *Visit) isOpen() (open, hasStaff bool, err error) {
	all, err := v.accounts.All(v.Ctx)
	open = slices.ContainsFunc(all, func(a account.Account) bool { return a.PasswordHash != "" })
	hasStaff = slices.ContainsFunc(all, func(a account.Account) bool { return a.Name != account.Owner })
	return open, hasStaff, err
}

type signInForm struct {
	Problem    string
	AsksName   bool
	Name, Next string
}

func (v *Visit) signInPage() error { return v.showSignIn(http.StatusOK, "") }

func (v *Visit) showSignIn(status int, problem string) error {
	switch open, hasStaff, err := v.isOpen(); {
	case err != nil:
		return err
	case !open:
		v.show("closed", web.Page{Status: http.StatusForbidden, Title: v.Language.Pick("The console is closed", "管理画面は閉じています")})
	default:
		form := signInForm{Problem: problem, AsksName: hasStaff, Name: v.R.PostForm.Get("name"), Next: nextRoute(v.Value("next"))}
		v.show("signin", web.Page{Status: status, Title: v.Language.Pick("Sign in", "ログイン"), Data: form})
	}
	return nil
}

// keepOpenerForConsent is for the sign-in page on the way to the page of consent.
func (v *Visit) keepOpenerForConsent() error {
	if strings.HasPrefix(v.Value("next"), authserver.AuthorizePath) {
		return v.keepOpener()
	}
	return nil
}

func (v *Visit) signIn() error {
	if open, _, err := v.isOpen(); err != nil {
		return err
	} else if !open { // counting the try would make a store
		return v.signInPage()
	}
	person, err := v.accounts.Named(v.Ctx, cmp.Or(account.FoldName(v.Value("name")), account.Owner))
	if err == nil {
		err = v.checkPassword(person)
	}
	if err != nil {
		return orAgain(err, v.showSignIn)
	}
	return v.startSession(person, nextRoute(v.Value("next")), "")
}

type setupForm struct {
	Problem string
	Code    string // the secret of a link
}

func (v *Visit) setupPage() error { return v.showSetup(http.StatusOK, "") }

func (v *Visit) showSetup(status int, problem string) error {
	form := setupForm{Problem: problem}
	if status == http.StatusUnprocessableEntity { // the link was good, and the password not
		form.Code = v.R.PostForm.Get("code")
	}
	v.show("setup", web.Page{Status: status, Title: v.Language.Pick("Choose a password", "パスワードの設定"), Data: form})
	return nil
}

// setUp is not throttled: a secret has 130 bits, and nothing costly is done without one.
func (v *Visit) setUp() error {
	var hash string
	var person *account.Account
	invitation, err := v.invitation(v.Ctx, v.R.PostForm.Get("code"))
	if err == nil {
		hash, err = v.newPassword()
	}
	if err == nil {
		person, err = v.accounts.Accept(v.Ctx, invitation, hash)
	}
	if errors.Is(err, account.ErrInvitation) {
		err = v.Refuse(http.StatusForbidden,
			"This link is incomplete, used or expired. Staff get a new one from the owner. "+
				"For the owner, “madoguchi password --link” makes a new one, and so does a new bundle.",
			"このリンクは不完全か、使用済みか、期限切れです。スタッフの方は、管理者に新しいリンクを依頼してください。"+
				"管理者の方は、「madoguchi password --link」を実行するか、bundle を作り直すと、新しいリンクが発行されます。")
	}
	switch {
	case err != nil:
		return orAgain(err, v.showSetup)
	case person.Name == account.Owner:
		return v.startSession(person, HomeRoute, "welcome")
	}
	return v.startSession(person, accountRoute, "welcome") // which tells them their name
}
