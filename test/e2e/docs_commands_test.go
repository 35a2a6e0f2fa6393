package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// commands returns what a reader would type, with continued lines joined.
func (b docBlock) commands() []string {
	var commands []string
	continued := false
	for line := range strings.Lines(b.text) {
		command, prompted := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "$ ")
		switch {
		case continued:
			commands[len(commands)-1] += "\n" + command
		case command == "" || command[0] == '#' || b.language == "console" && !prompted:
			continue
		default:
			commands = append(commands, command)
		}
		last := commands[len(commands)-1]
		continued = strings.HasSuffix(last, `\`) || strings.Count(last, "'")%2 == 1 && !strings.Contains(last, " # ")
	}
	return commands
}

// Each page is followed from top to bottom, in a checkout that also holds the example shop.
func TestDocsCommandsRun(t *testing.T) {
	t.Parallel()
	eachDocPage(t, func(t *testing.T, page docPage) {
		r := newDocReader(t)
		for _, block := range page.blocks {
			if block.language == "yaml" && strings.HasPrefix(block.text, "name:") {
				r.write("madoguchi.yaml", block.text)
			}
			if block.isShell() {
				r.dir = r.checkout
				for _, command := range block.commands() {
					r.follow(command)
				}
			}
		}
	})
}

// docReader types the commands that need nothing outside this machine.
type docReader struct {
	*shop
	checkout string
	server   *server
	token    string // from the last preview
}

func newDocReader(t *testing.T) *docReader {
	s := exampleShop(t, "bike-shop")
	for _, name := range []string{"bike-shop", "orders"} {
		must(t, os.Rename(exampleShop(t, name).dir, s.path(name)))
	}
	must(t, os.Symlink(".", s.path("examples")))
	must(t, os.Symlink(binary, s.path("madoguchi")))
	s.write("madoguchi.yaml", s.read("madoguchi.yaml")+"toolsets: [japan, pdf]\n")
	s.write("shop.db", s.read("orders/shop.db"))
	s.write("arguments.json", `{"markdown": "# Quote"}`)
	must(t, os.Mkdir(s.path("pdfs"), 0o755))
	book := excelize.NewFile()
	must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"車種", "メーカー", "状態", "価格", "原価"}))
	must(t, book.SetSheetRow("Sheet1", "A2", &[]any{"ジョルノ", "ホンダ", "良好", 50000, 41000}))
	must(t, book.SaveAs(s.path("prices.xlsx")))
	s.env = []string{"PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH")}
	return &docReader{shop: s, checkout: s.dir}
}

func (r *docReader) follow(command string) {
	const docsAddress = "http://127.0.0.1:8080"
	arguments, named := commandIn(command)
	elsewhere := regexp.MustCompile(`^smoke|^publish(\s*$| --dry-run)|mysql://|postgres://|--os freebsd`).MatchString(arguments) ||
		strings.HasPrefix(command, "sudo") || strings.HasPrefix(arguments, "bundle") && runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64"
	switch {
	case strings.HasPrefix(command, "cd examples/"):
		r.dir = r.path(strings.TrimPrefix(command, "cd "))
	case strings.HasPrefix(command, "curl") && strings.Contains(command, docsAddress+"/api/"),
		strings.HasPrefix(command, "curl") && strings.Contains(command, docsAddress+"/mcp"):
		testenv.Program(r.t, "curl")
		if r.server == nil {
			r.server = r.serve()
		}
		holds(r.t, r.shell(strings.Replace(command, docsAddress, "--fail --noproxy '*' "+r.server.url, 1)), `!"error"`, `!"isError"`)
	case !named || elsewhere:
	case strings.HasPrefix(arguments, "serve"):
		r.server = r.serve(strings.Fields(strings.NewReplacer(":8080", ":0", "&", "").Replace(arguments))[1:]...)
	case strings.HasPrefix(command, "KEY="):
		r.env = append(r.env, "KEY="+strings.TrimSpace(r.shell(command+" && echo $KEY")))
	default:
		r.prepare(arguments)
		if tokens := captures(`"confirmation_token": "(.*)"`, r.shell(strings.Replace(command, "=TOKEN", "="+r.token, 1))); tokens != nil {
			r.token = tokens[0]
		}
	}
}

// prepare gives a command the folder that its page takes for granted.
func (r *docReader) prepare(arguments string) {
	switch first, _, _ := strings.Cut(arguments, " "); first {
	case "init":
		must(r.t, os.Remove(r.path("madoguchi.yaml")))
	case "backup":
		must(r.t, os.Remove(r.path("shop.db")))
		r.setPassword(ownerPassword) // so that there is a store
	case "work": // no real mail is sent
		r.write("madoguchi.yaml", r.read("madoguchi.yaml")+"mail: {sendmail: "+testenv.Program(r.t, "true")+"}\n")
	}
}

// shell runs a command that must succeed. It answers init as the owner's guide does.
func (r *docReader) shell(command string) string {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), testenv.Program(r.t, "sh"), "-c", command)
	cmd.Dir, cmd.Env, cmd.Stdin = r.dir, append(os.Environ(), r.env...), strings.NewReader("\n2,3,4\n")
	return succeed(r.t, cmd)
}
