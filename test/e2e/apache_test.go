package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const (
	apacheModules = "/usr/lib/apache2/modules"
	nobody        = 65534
)

// What hosts let a site do.
const (
	stockApache  = "Options Indexes FollowSymLinks\nAllowOverride All"
	strictApache = "Options Indexes FollowSymLinks ExecCGI\nAllowOverride FileInfo AuthConfig Limit Indexes"
	deafApache   = "Options Indexes FollowSymLinks ExecCGI\nAllowOverride None\nAddHandler cgi-script .cgi"
)

const wordPressRules = `# BEGIN WordPress
<IfModule mod_rewrite.c>
RewriteEngine On
RewriteBase /
RewriteRule ^index\.php$ - [L]
RewriteCond %{REQUEST_FILENAME} !-f
RewriteCond %{REQUEST_FILENAME} !-d
RewriteRule . /index.php [L]
</IfModule>
# END WordPress
`

// sharedHost is Debian's Apache with mod_cgi, and a stand-in for WordPress in
// its web root. It runs programs as an unprivileged user.
type sharedHost struct {
	endpoint
	home *shop // with Apache's own files
	root *shop // the web root
}

func startApache(t *testing.T, allowed string) *sharedHost {
	t.Helper()
	apache := testenv.Program(t, "apache2")
	dir, err := os.MkdirTemp("", "madoguchi-host") // nobody cannot enter t.TempDir
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	must(t, os.Chmod(dir, 0o755))
	address := testenv.FreeAddress(t)

	h := &sharedHost{endpoint: endpoint{t: t, url: "http://" + address, log: &sharedLog{}}, home: &shop{t: t, dir: dir}}
	h.root = &shop{t: t, dir: h.home.path("127.0.0.1/public_html")}
	h.home.write("error.log", "")
	h.root.write(".htaccess", wordPressRules)
	h.root.write("index.php", "WordPress")
	h.root.write(".well-known/acme-challenge/token", "a certificate's proof")
	var config strings.Builder
	for _, module := range []string{"mpm_prefork", "authz_core", "mime", "dir", "autoindex", "rewrite", "cgi"} {
		fmt.Fprintf(&config, "LoadModule %s_module %s/mod_%[1]s.so\n", module, apacheModules)
	}
	fmt.Fprintf(&config, `ServerName localhost
Listen %s
User #%d
Group #%[2]d
PidFile apache.pid
ErrorLog error.log
TypesConfig /dev/null
StartServers 60
MaxSpareServers 60
DocumentRoot %s
DirectoryIndex index.html index.php
<Directory %[3]s>
%s
</Directory>
`, address, nobody, h.root.dir, allowed)
	h.home.write("apache.conf", config.String())

	cmd := exec.CommandContext(t.Context(), apache, "-d", dir, "-f", "apache.conf", "-D", "NO_DETACH")
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Stdout, cmd.Stderr = h.log, h.log
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // it was told to stop
		if t.Failed() {
			t.Log(h.log, h.home.read("error.log"))
		}
	})
	eventually(t, "Apache", func() bool {
		_, err := h.send(http.MethodGet, "/index.php", "")
		return err == nil
	})
	return h
}

// upload copies a folder into the web root as FTP does: over the files that are
// there, with the host's own permissions and times. Then it sets the execute bit.
func (h *sharedHost) upload(folder string) {
	h.t.Helper()
	must(h.t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		must(h.t, err)
		target := h.root.path(name)
		if entry.IsDir() {
			must(h.t, os.MkdirAll(target, 0o755))
		} else {
			h.put(filepath.Join(folder, name), target)
		}
		if filepath.Ext(name) == ".cgi" {
			must(h.t, os.Chmod(target, 0o755))
		}
		if os.Geteuid() == 0 {
			return os.Chown(target, nobody, nobody)
		}
		return nil
	}))
}

func (h *sharedHost) put(from, to string) {
	h.t.Helper()
	source, err := os.Open(from)
	must(h.t, err)
	defer source.Close()
	var target *os.File
	eventually(h.t, "the last request to let go of "+to, func() bool {
		target, err = os.Create(to)
		return err == nil
	})
	_, err = io.Copy(target, source)
	must(h.t, err)
	must(h.t, target.Close())
}

// find returns the one name in the web root that a pattern fits.
func (h *sharedHost) find(pattern string) string {
	h.t.Helper()
	names, err := fs.Glob(os.DirFS(h.root.dir), pattern)
	if err != nil || len(names) != 1 {
		h.t.Fatalf("%s fits %v, %v", pattern, names, err)
	}
	return names[0]
}

// at returns the site that is served under a path.
func (h *sharedHost) at(path string) *endpoint {
	return &endpoint{t: h.t, url: h.url + path, log: h.log}
}

func (h *sharedHost) get(path string) reply {
	h.t.Helper()
	return h.request(http.MethodGet, path, "")
}

// deploy bundles a shop for a path and uploads it. It returns what bundle printed.
func (h *sharedHost) deploy(s *shop, path string, flags ...string) string {
	h.t.Helper()
	steps := s.run(append([]string{"bundle", "--os", "linux", "--url", h.url + path}, flags...)...)
	h.upload(s.path("upload"))
	return steps
}

// cron runs the bundle's cron line as the host would.
func (h *sharedHost) cron(line string) {
	h.t.Helper()
	cmd := exec.CommandContext(h.t.Context(), "/bin/sh", "-c", strings.SplitN(line, " ", 6)[5])
	cmd.Dir, cmd.Env = h.home.dir, []string{"HOME=" + h.home.dir, "PATH=/usr/bin:/bin"}
	must(h.t, testenv.DropRoot(cmd))
	if got := finish(h.t, cmd); got.code != 0 || got.stdout != "" {
		h.t.Errorf("cron: %+v", got)
	}
}
