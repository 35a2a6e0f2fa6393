package smoke

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

const (
	// DeploymentPath is where a server gives its [Deployment].
	DeploymentPath = "/api/deployment"
	// ProbeHeader holds a text that the server sends back, which no cache can.
	ProbeHeader = "Madoguchi-Probe"
)

// Deployment is what a server tells of itself. Its digests are either of what
// the caller may read anyway, or sealed with a key that the caller lacks.
type Deployment struct {
	Probe         string `json:"probe"`
	Authorization bool   `json:"authorization"` // the header arrived
	Path          string `json:"path"`          // of the public address

	// The rest is kept from a caller without credentials on a private server.
	Version     string           `json:"version,omitzero"`
	Stale       bool             `json:"stale,omitzero"`        // the newest config could not be loaded
	CronMissing bool             `json:"cron_missing,omitzero"` // a CGI site whose cron has not run lately
	Catalogs    map[string]Table `json:"catalogs,omitempty"`
	// KeyID tells which key seals Settings and Table.Searched. Only a bundle has one.
	KeyID    string `json:"key_id,omitzero"`
	Settings string `json:"settings,omitzero"`
}

// Table is the state of one catalog.
type Table struct {
	Shown    string `json:"shown,omitzero"` // empty if it cannot be read
	Note     string `json:"note,omitzero"`
	Searched string `json:"searched,omitzero"`
	Stale    bool   `json:"stale,omitzero"`    // the newest file could not be read
	Uploaded bool   `json:"uploaded,omitzero"` // through the console
	Remote   bool   `json:"remote,omitzero"`   // it is fetched, so two machines may see other rows
}

// askDeployment asks twice, so that a cache which has kept the first reply shows.
func (t *test) askDeployment(ctx context.Context) (deployed Deployment, err error) {
	for range 2 {
		probe := rand.Text()
		header := http.Header{ProbeHeader: {probe}, "Authorization": {"Probe " + probe}} // a scheme that signs nobody in
		reply, err := t.send(ctx, http.MethodGet, t.URL+DeploymentPath, t.withKey(header), nil)
		switch {
		case err != nil:
			return deployed, err
		case reply.Status == http.StatusUnauthorized && reply.challenges():
			return deployed, t.problem(reply, "the server does not accept the key", "API キーが受け付けられません").
				fix("Give a key that the deployed server knows.", "公開先のサーバーに登録されているキーを指定してください。")
		case json.Unmarshal(reply.Body, &deployed) != nil || deployed.Probe == "":
			return deployed, t.notOurs(reply)
		case deployed.Probe != probe:
			return deployed, t.cached(reply)
		}
	}
	return deployed, nil
}

func (t *test) compareDeployment(deployed Deployment) {
	if deployed.Authorization {
		t.Pass("Authorization", "the header arrives", "ヘッダーが届いています")
	} else {
		t.Fail("Authorization", "the header does not reach madoguchi, so no key or sign-in can work", "ヘッダーが madoguchi に届かないため、API キーもサインインも使えません").
			Fix("Upload the bundle's .htaccess (file managers often hide it), or have your proxy pass the header on.",
				"bundle の .htaccess をアップロードするか（隠しファイルです）、プロキシがこのヘッダーを渡すようにしてください。")
	}
	if deployed.Version == "" {
		return
	}
	if deployed.Version == t.Local.Version {
		t.Pass("version", "%s, as here", "%s（手元と同じです）", deployed.Version)
	} else {
		t.differs("version", "the server runs %s, and this is %s", "サーバーは %s、手元は %s です", check.Clip(deployed.Version, 80), t.Local.Version)
	}
	if deployed.CronMissing {
		t.CronIsMissing()
	}
	sealed := deployed.KeyID != "" && deployed.KeyID == t.Local.KeyID
	switch {
	case deployed.Stale:
		t.Fail("config", "the server cannot load its newest config, and serves the last good one", "サーバーは最新の設定を読み込めず、直前の設定で動いています").
			Fix("Its error log says why. Upload the config with every file that it names.", "原因はエラーログにあります。設定と、そこに書かれたファイルをすべてアップロードしてください。")
	case sealed && deployed.Settings != t.Local.Settings:
		t.differs("config", "the server's settings are not the local ones", "サーバーの設定が手元と違います")
	case sealed:
		t.Pass("config", "every setting is as here", "すべての設定が手元と同じです")
	case deployed.KeyID != "":
		t.Warn("config", "private settings are not compared, since the bundle was made elsewhere", "bundle が別の場所で作られたため、非公開の設定は比較していません")
	}
	for _, name := range slices.Sorted(maps.Keys(t.Local.Catalogs)) {
		if table, shown := deployed.Catalogs[name]; shown {
			t.compareTable(name, table, sealed)
		} else {
			t.Warn("catalog "+name, "not compared, since the server does not show it to this caller", "サーバーで参照できないため、比較していません").Fix(giveKey, giveKeyJA)
		}
	}
}

func (t *test) compareTable(name string, deployed Table, sealed bool) {
	subject, local := "catalog "+name, t.Local.Catalogs[name]
	searchedDiffers := sealed && deployed.Searched != local.Searched
	switch {
	case deployed.Shown == "" || deployed.Stale:
		t.Fail(subject, "the server cannot read its newest table", "サーバーが最新の表を読み込めていません").
			Fix("Upload the file again, in binary mode. The server's error log says what is wrong.", "表をバイナリモードでもう一度アップロードしてください。原因はサーバーのエラーログにあります。")
	case deployed.Note != local.Note:
		t.differs(subject, "the server's note is not the local one", "サーバーの note が手元と違います")
	case deployed.Shown == local.Shown && !searchedDiffers && !local.Stale:
		t.Pass(subject, "the data is as here", "データは手元と同じです")
	case local.Remote:
		t.Warn(subject, "the server has fetched other rows than this machine gets", "サーバーが取得した内容が、手元で得られるものと違います")
	case local.Shown == "" || local.Stale:
		t.Fail(subject, "the local table cannot be read", "手元の表を読み込めません").Fix("`madoguchi check` says why.", "原因は `madoguchi check` で確認できます。")
	case deployed.Uploaded:
		t.Warn(subject, "the server uses a table uploaded in the console, which is not the local one", "サーバーは管理画面からアップロードされた表を使っており、手元とは違います").
			Fix("The upload stays until another file is deployed. Bring the local file up to date before you edit it.",
				"内容の違うファイルをサーバーに送るまでは、その表が使われます。手元のファイルを編集するときは、先に最新の内容にしてください。")
	default:
		t.differs(subject, "the server's data is not the local data", "サーバーのデータが手元と違います")
	}
}

// differs records that the server has not got what is here.
func (t *test) differs(subject, en, ja string, args ...any) {
	t.Fail(subject, en, ja, args...).Fix("Deploy again: upload the changed files, or a new bundle.", "変更したファイルか、新しい bundle をアップロードしてください。")
}
