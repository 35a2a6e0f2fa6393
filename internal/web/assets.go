package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed assets
var assetFiles embed.FS

const assetsPath = "/assets/"

type asset struct {
	content []byte
	version string
}

func (s *Site) asset(name string) (*asset, error) {
	if a, ok := s.assets.Load(name); ok {
		return a.(*asset), nil
	}
	content, err := assetFiles.ReadFile("assets/" + name)
	if name == "color.css" {
		content, err = []byte(s.Color.Stylesheet()), nil
	}
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(content)
	a := &asset{content, hex.EncodeToString(sum[:6])}
	s.assets.Store(name, a)
	return a, nil
}

// MountAssets serves the stylesheets, scripts and pictures.
func (s *Site) MountAssets(mux *http.ServeMux) {
	mux.Handle("GET "+assetsPath+"{name}", s.Guard(http.HandlerFunc(s.serveAsset)))
	if s.Logo != "" {
		mux.Handle("GET "+assetsPath+"logo", s.Guard(http.HandlerFunc(s.serveLogo)))
	}
}

// serveLogo reads the file each time, so a new logo needs no reload.
func (s *Site) serveLogo(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Type", contentType(s.Logo))
	header.Set("Cache-Control", "public, max-age=600")
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox") // an SVG may hold a script
	http.ServeFile(w, r, s.Logo)
}

func (s *Site) serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	a, err := s.asset(name)
	if err != nil {
		s.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", contentType(name))
	header.Set("ETag", `"`+a.version+`"`)
	header.Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == a.version {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(a.content))
}

// contentType spares each CGI request the reading of the system's table of types.
func contentType(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".png", ".webp":
		return "image/" + extension[1:]
	case ".jpg", ".jpeg":
		return "image/jpeg"
	case ".css":
		return "text/css; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	}
	return "image/svg+xml"
}

// Stylesheet returns the styles that every page has, for a document that must hold its own.
func Stylesheet() string {
	content, _ := assetFiles.ReadFile("assets/site.css") // it is embedded
	return string(content)
}
