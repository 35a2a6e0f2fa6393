package document

import (
	"net/http/cgi"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// startWordPress installs Debian's WordPress with the posts of testdata/wordpress/install.php.
func startWordPress(t *testing.T) (address string) {
	if _, err := os.Stat("/usr/share/wordpress/wp-settings.php"); err != nil {
		testenv.Missing(t, "needs Debian's packages wordpress, php-mysql and php-xml")
	}
	php, phpCGI := testenv.Program(t, "php"), testenv.Program(t, "php-cgi")
	database, _ := url.Parse(testenv.MariaDB(t))
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/wordpress")); err != nil {
		t.Fatal(err)
	}
	handler := &cgi.Handler{Path: phpCGI, Dir: dir}
	server := httptest.NewUnstartedServer(handler)
	address = "http://" + server.Listener.Addr().String()
	settings := []string{"TEST_DB_HOST=" + database.Host, "TEST_DB_NAME=" + database.Path[1:], "TEST_ADDRESS=" + address}
	handler.Env = append([]string{"REDIRECT_STATUS=200", "SCRIPT_NAME=/index.php", "SCRIPT_FILENAME=" + filepath.Join(dir, "index.php")}, settings...)
	server.Start()
	t.Cleanup(server.Close)
	install := exec.CommandContext(t.Context(), php, filepath.Join(dir, "install.php"))
	install.Env = settings
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return address
}

func TestRealWordPress(t *testing.T) {
	site := Site{Address: startWordPress(t), Earlier: func(string) *passage.Page { return nil }}
	byAPI, err := site.ReadWordPress(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	site.Address += "/?sitemap=index"
	bySitemap, err := site.ReadSitemap(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []*Collection{byAPI, bySitemap} {
		var titles []string
		for _, page := range c.Pages {
			titles = append(titles, page.Title)
		}
		slices.Sort(titles)
		all := texts(c)
		lacks := func(text string) bool { return !strings.Contains(all, text) }
		if !slices.Equal(titles, []string{"Built", "News", "Q & A"}) || !lacks("hidden") ||
			slices.ContainsFunc([]string{"駐車場=裏に2台", "Open late", "From a page builder"}, lacks) {
			t.Errorf("%q\n%s%v", titles, all, c.Notes)
		}
	}
}
