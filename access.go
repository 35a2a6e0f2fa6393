package madoguchi

import "context"

// Access says who may see and use a tool, resource or prompt. The zero value
// is public.
type Access struct {
	Private bool   // needs a verified identity
	Scope   string // needs a verified identity with this scope

	// OwnRecords says that each caller reaches only their own records. Being
	// private then does not keep out a [Caller.Outside].
	OwnRecords bool
}

// IsPublic reports whether a asks for no credentials. [Options.Private] still may.
func (a Access) IsPublic() bool { return !a.Private && a.Scope == "" }

// Allows reports whether the caller may see and use something with this access.
func (l *Listing) Allows(caller *Caller, access Access) bool {
	switch {
	case caller.Local, access.IsPublic() && !l.options.Private:
		return true
	case caller.ID == "":
		return false
	case access.Scope != "":
		return caller.hasScope(access.Scope)
	}
	return !caller.Outside || access.OwnRecords
}

// Admits reports whether the caller may talk to the server at all.
func (l *Listing) Admits(caller *Caller) bool { return l.Allows(caller, Access{OwnRecords: true}) }

// A Guard makes access follow data that several tools, resources or prompts
// can reach. The data calls [Guard.Check] at its entrance, so that a public way
// to it gives nothing that the data's own tools would refuse.
type Guard struct {
	// Tools are the data's own. Whoever may use one of them may have the data.
	Tools []string
	// Access applies while none of Tools is served.
	Access Access
}

// Check returns nil if the caller behind ctx may have the data, and otherwise
// the refusal for the handler to return. Work outside any call is the
// program's own, and passes: so whatever answers a stranger must do so through
// [Server.Call], or ask [Listing.Opens].
func (g *Guard) Check(ctx context.Context) error {
	c := callOf(ctx)
	if c == nil {
		return nil
	}
	return c.authorise(c.listing.accessTo(g, &c.request.Caller))
}

// Opens reports whether the caller may have the guarded data.
func (l *Listing) Opens(caller *Caller, guard *Guard) bool {
	return l.Allows(caller, l.accessTo(guard, caller))
}

// accessTo returns the access of a guard's tool that the caller may use, or
// else one that a refusal can name.
func (l *Listing) accessTo(guard *Guard, caller *Caller) Access {
	access := guard.Access
	for _, name := range guard.Tools {
		if tool := l.tools[name]; tool != nil {
			access = tool.Access
			if l.Allows(caller, access) {
				break
			}
		}
	}
	return access
}

func (c *call) authorise(access Access) error {
	caller := &c.request.Caller
	var refusal *Error
	switch {
	case c.listing.Allows(caller, access):
		return nil
	case caller.ID == "":
		refusal = c.language().Errorf(Unauthenticated,
			"This needs credentials: sign in, or send an API key as a bearer token.",
			"利用には認証が必要です。サインインするか、APIキーをBearerトークンとして送ってください。")
	case access.Scope == "":
		refusal = c.language().Errorf(Forbidden,
			"This is for staff, and this sign-in does not open it. Use an API key, or ask the owner to give it a scope.",
			"スタッフ用のため、このサインインでは利用できません。APIキーを使うか、管理者にスコープの設定を依頼してください。")
	default:
		refusal = c.language().Errorf(Forbidden,
			"These credentials lack the scope %q.", "この認証情報にはスコープ %q がありません。", access.Scope)
	}
	refusal.Scope = access.Scope
	return refusal
}
