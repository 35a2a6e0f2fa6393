package e2e

import (
	"bytes"
	"debug/elf"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// bundleHere makes a bundle that this machine can run.
func (s *shop) bundleHere(flags ...string) outcome {
	s.t.Helper()
	if runtime.GOOS != "linux" && runtime.GOOS != "freebsd" {
		s.t.Skip("the binary under test is not one for a server")
	}
	return s.try(append([]string{"bundle", "--os", runtime.GOOS, "--url", "https://shop.example/ai"}, flags...)...)
}

// listing returns the name of each file under a folder, one a line.
func (s *shop) listing(folder string) string {
	s.t.Helper()
	var names strings.Builder
	must(s.t, fs.WalkDir(os.DirFS(s.path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names.WriteString(name + "\n")
		}
		return err
	}))
	return names.String()
}

func TestABundleHoldsOnlyWhatTheHostNeeds(t *testing.T) {
	t.Parallel()
	s, _ := hostedShop(t, "state: mine\ntls: {cert: cert.pem, key: key.pem}\n")
	s.write(".env", s.read(".env")+"UNUSED=another-secret\n")
	s.write("key.pem", "private")
	s.write("ledger.xlsx", "not named by the config")
	s.env = []string{"MADOGUCHI_STATE=" + s.path("mine")}
	s.run("call", "ask", "note=local") // makes a store and a signing key
	s.env = append(s.env, "HOOK=https://chat.example/from-the-environment")

	holds(t, s.bundleHere().stdout, "1. Upload", "https://shop.example/ai/mcp")
	names := s.listing("upload")
	holds(t, names, "ai/madoguchi.cgi", "/prices.csv", "/aliases.csv", ".index\n", "NotoSansJP-OFL.txt",
		"!.db", "!.log", "!key", "!ledger", "!.env", "!lock")
	if strings.HasPrefix(names, ".htaccess") {
		t.Error("the bundle would replace WordPress's rules")
	}
	differences, err := filepath.Glob(s.path("upload/ai/private-*/bundle.json"))
	must(t, err)
	text, err := os.ReadFile(differences[0])
	must(t, err)
	holds(t, string(text), "from-the-environment", "!another-secret")

	if got := s.bundleHere(); got.code != 0 || s.listing("upload") != names {
		t.Errorf("a second bundle has other names: %+v\n%s", got, s.listing("upload"))
	}
}

func TestABundleBringsInFilesFromElsewhere(t *testing.T) {
	t.Parallel()
	elsewhere := newShop(t, "")
	elsewhere.write("prices.csv", "name,price\nTeapot,1200\n")
	elsewhere.write("shop.db", exampleShop(t, "orders").read("shop.db"))
	s := newShop(t, "")
	s.write("prices.csv", "name,price\nKettle,3400\n")
	s.write("guides/care.txt", "Rinse it.")
	s.write("guides/.draft.txt", "Not yet.")
	s.write("shop/README.txt", "Open from 9.")
	s.write("shop/my.yaml", `
catalogs:
  pots: {file: '`+elsewhere.path("prices.csv")+`', name: name, show: [price]}
  kettles: {file: '..\prices.csv', name: name, show: [price]}
resources:
  guides: {folder: ../guides}
  hours: {file: README.txt}
databases: {shop: 'sqlite:`+elsewhere.path("shop.db")+`'}
queries:
  status: {description: Status., sql: SELECT status FROM orders WHERE number = 1003}
`)
	if got := s.bundleHere("--config", "shop/my.yaml"); got.code != 0 {
		t.Fatal(got.stderr)
	}
	for _, original := range []string{elsewhere.dir, s.path("shop"), s.path("guides"), s.path("prices.csv")} {
		must(t, os.RemoveAll(original))
	}
	holds(t, s.listing("upload"), "guides/care.txt", "!draft")
	holds(t, s.run("call", "get_pots", "id=Teapot", "--config", "upload/ai"), "1200")
	holds(t, s.run("call", "get_kettles", "id=Kettle", "--config", "upload/ai"), "3400")
	holds(t, s.run("call", "status", "--config", "upload/ai"), "received")
	site := s.serve("--config", "upload/ai")
	holds(t, site.rpc("resources/read", `{"uri":"madoguchi://resources/hours"}`).body, "Open from 9.")
	holds(t, site.rpc("resources/list", "{}").body, "care.txt")
}

func TestBundleRefusesAProgramThatIsNotStatic(t *testing.T) {
	t.Parallel()
	program, err := os.ReadFile(staticBinary)
	must(t, err)
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil || file.Class != elf.ELFCLASS64 || file.Data != elf.ELFDATA2LSB {
		t.Skip("the binary under test is not one for a server")
	}
	// Building with cgo takes minutes, so the copy's first segment is made to ask for a loader.
	const segmentTableOffset = 0x20
	file.ByteOrder.PutUint32(program[file.ByteOrder.Uint64(program[segmentTableOffset:]):], uint32(elf.PT_INTERP))
	s := newShop(t, "toolsets: [japan]")
	s.write("dynamic", string(program))
	holds(t, s.bundleHere("--binary", "dynamic").stderr, "dynamic is not static", "CGO_ENABLED=0")
}

func TestBundleSaysThatALocalUploadStaysBehind(t *testing.T) {
	t.Parallel()
	s := consoleShop(t)
	s.setPassword(ownerPassword)
	c := s.serve().signedIn()
	holds(t, s.bundleHere().stdout, "!stays behind")
	c.publish(c.upload("teas", "new.csv", senchaAt("1300")))
	holds(t, s.bundleHere().stdout, "stays behind, and the host will serve the older teas.csv")
}
