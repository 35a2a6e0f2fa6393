package app

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/smoke"
)

// maxProbe is the most characters of a probe that are sent back.
const maxProbe = 64

// Deployment describes the site as far as a caller may know it. key seals the
// digests of what is private; without one, they are left out.
func (s *Site) Deployment(ctx context.Context, caller *madoguchi.Caller, key string) smoke.Deployment {
	d := smoke.Deployment{Path: s.publicPath}
	listing := s.Server.Listing()
	if !listing.Admits(caller) {
		return d
	}
	var settings bytes.Buffer
	s.Config.WriteSettings(&settings)
	d.Version, d.Stale, d.Catalogs = Version(), s.app.ReloadError() != nil, map[string]smoke.Table{}
	d.CronMissing = s.CronIsMissing()
	d.KeyID, d.Settings = seal(key, "key", ""), seal(key, "settings", settings.String())
	for _, entry := range s.Config.Catalogs {
		served := listing.Tool(entry.SearchTool()) != nil || listing.Tool(entry.GetTool()) != nil
		if !served || !listing.Opens(caller, new(entry.Guard())) { // either tool gives all that the digest is of
			continue
		}
		status, _ := s.Catalogs.Status(ctx, entry.Key) // a table that cannot be read has no digest
		d.Catalogs[entry.Key] = smoke.Table{
			Shown: status.Digests.Shown, Note: entry.Note, Searched: seal(key, "searched", status.Digests.Searched),
			Stale: status.Problem != nil, Uploaded: status.Uploaded, Remote: s.Catalogs.Get(entry.Key).Source().Remote(),
		}
	}
	return d
}

func seal(key, purpose, text string) string {
	if key == "" {
		return ""
	}
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(purpose + "\n" + text))
	return hex.EncodeToString(mac.Sum(nil))
}

func (s *Site) serveDeployment(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if !s.Policy.Admit(w, r, http.MethodGet) {
		return
	}
	caller, refusal := s.Policy.Identify(r)
	if refusal != nil {
		request := &madoguchi.Request{Kind: madoguchi.Connect, Name: "deployment", Caller: caller, Transport: "rest"}
		refusal = s.Live.Refuse(r.Context(), request, refusal)
		http.Error(w, refusal.Message, s.Policy.Challenge(w.Header(), r, refusal))
		return
	}
	d := s.Deployment(r.Context(), &caller, s.Config.BundleID())
	d.Probe, d.Authorization = check.Clip(r.Header.Get(smoke.ProbeHeader), maxProbe), r.Header.Get("Authorization") != ""
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_ = json.MarshalWrite(w, d, json.Deterministic(true)) // a client that has gone needs no answer
}
