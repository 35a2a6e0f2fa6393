package publish

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

// chatGPT is the subject of the findings about its review.
const chatGPT = "ChatGPT"

// ForChatGPT writes the plugin package at options.Out, and beside it the
// justifications that the portal asks for. It writes nothing if the review would
// refuse the package, or if r already holds an error.
func ForChatGPT(r *check.Report, options Options, listing *madoguchi.Listing) {
	cfg := options.Config
	site, err := parseSite(options.URL)
	if err != nil || !isProvable(site) {
		refuseSite(r, options.URL)
		site = exampleSite() // so that one run names everything that is missing
	}
	plugin := newPlugin(r, cfg, listing, site, time.Now())
	if r.Failed() {
		return
	}
	archive, err := plugin.zip()
	if err != nil {
		r.Fail(options.Out, "cannot be written", "書き込めません").Because(err)
		return
	}
	notes := strings.TrimSuffix(options.Out, filepath.Ext(options.Out)) + "-justifications.txt"
	if !save(r, options.Out, archive) || !save(r, notes, justifications(toolsForChatGPT(cfg, listing))) {
		return
	}
	r.Pass(chatGPT, "upload %s in the portal, and paste the justifications where it asks for them",
		"申請ポータルで %s をアップロードし、ツールごとの理由を justifications のファイルから貼り付けてください", filepath.Base(options.Out))
	if cfg.Publish.Demo == "" {
		r.Warn(chatGPT, "the review asks for a video of the test cases", "審査には、テストケースを実演した動画が必要です").
			Fix("Give its address in `publish.demo`, or in the portal.", "動画のアドレスを `publish.demo` か申請ポータルに入力してください。")
	}
	if cfg.Publish.Logo == "" {
		r.Warn(chatGPT, "the listing will show madoguchi's icon", "一覧には madoguchi のアイコンが表示されます").
			Fix("Name your own picture in `publish.logo`.", "`publish.logo` にお店の画像を指定してください。")
	}
}

// zip returns the package. The portal wants the two manifests at its root.
func (p plugin) zip() ([]byte, error) {
	files := map[string][]byte{p.logo.name: p.logo.data}
	var err error
	if files["plugin.json"], err = indented(p.manifest); err != nil {
		return nil, err
	}
	if files["mcp.json"], err = indented(p.servers); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}

// save writes a file, and records whether it could.
func save(r *check.Report, path string, data []byte) bool {
	if err := os.WriteFile(path, data, 0o644); err != nil {
		r.Fail(path, "cannot be written", "書き込めません").Because(err)
		return false
	}
	r.Pass(path, "written", "書き出しました")
	return true
}
