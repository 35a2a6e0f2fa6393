package publish

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

// registry is the base address of a registry's API.
type registry string

// verdict is how the registry explains a refusal, or answers a dry run.
type verdict struct {
	Valid  bool    `json:"valid"`
	Detail string  `json:"detail"`
	Errors []issue `json:"errors"`
	Issues []issue `json:"issues"`
}

type issue struct {
	Path     string `json:"path"`
	Location string `json:"location"`
	Message  string `json:"message"`
}

func (v verdict) String() string {
	lines := []string{v.Detail}
	for _, i := range append(v.Errors, v.Issues...) {
		lines = append(lines, strings.TrimSpace(cmp.Or(i.Path, i.Location)+" "+i.Message))
	}
	return check.Clip(strings.TrimSpace(strings.Join(lines, "\n")), 2000)
}

// refusal is an answer other than success.
type refusal struct {
	status int
	verdict
}

func (r *refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%d %s %s", r.status, http.StatusText(r.status), r.verdict))
}

// ask posts request, or gets the path if that is nil, and decodes the answer.
func (r registry) ask(ctx context.Context, path, token string, request, answer any) (err error) {
	method, header := http.MethodGet, http.Header{"Accept": {"application/json"}}
	var body []byte
	if request != nil {
		method, header["Content-Type"] = http.MethodPost, []string{"application/json"}
		if body, err = json.Marshal(request); err != nil {
			return err
		}
	}
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	reply, err := check.Fetch(ctx, method, string(r)+"/v0.1"+path, header, body)
	if err != nil {
		return err
	}
	if reply.Status/100 != 2 {
		refused := &refusal{status: reply.Status}
		_ = json.Unmarshal(reply.Body, &refused.verdict) // a proxy's page explains nothing
		return refused
	}
	return json.Unmarshal(reply.Body, answer)
}

func (r registry) validate(ctx context.Context, e entry) error {
	var v verdict
	if err := r.ask(ctx, "/validate", "", e, &v); err != nil || v.Valid {
		return err
	}
	return &refusal{http.StatusUnprocessableEntity, v}
}

// signIn gives a token, which lasts five minutes, for the names under a domain.
func (r registry) signIn(ctx context.Context, domain string, key ed25519.PrivateKey) (string, error) {
	now := time.Now().UTC().Format(time.RFC3339)
	var answer struct {
		Token string `json:"registry_token"`
	}
	err := r.ask(ctx, "/auth/http", "", struct {
		Domain    string `json:"domain"`
		Timestamp string `json:"timestamp"`
		Signature string `json:"signed_timestamp"`
	}{domain, now, hex.EncodeToString(ed25519.Sign(key, []byte(now)))}, &answer)
	if err == nil && answer.Token == "" {
		err = errors.New("the answer holds no token")
	}
	return answer.Token, err
}

func (r registry) publish(ctx context.Context, token string, e entry) error {
	return r.ask(ctx, "/publish", token, e, &struct{}{})
}

// listed is an entry as the registry holds it.
type listed struct {
	Server entry `json:"server"`
	Meta   struct {
		Official struct {
			IsLatest *bool `json:"isLatest"` // another registry may not say
		} `json:"io.modelcontextprotocol.registry/official"`
	} `json:"_meta"`
}

func (l listed) isSuperseded() bool {
	isLatest := l.Meta.Official.IsLatest
	return isLatest != nil && !*isLatest
}

// read returns one version of an entry. The version may be "latest".
func (r registry) read(ctx context.Context, name, version string) (listed, error) {
	var answer listed
	err := r.ask(ctx, "/servers/"+url.PathEscape(name)+"/versions/"+url.PathEscape(version), "", nil, &answer)
	return answer, err
}
