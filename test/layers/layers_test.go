// Package layers holds the import graph to the architecture in docs/architecture.md.
package layers

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const module = "github.com/madoguchi-mcp/madoguchi"

// layers lists the module's folders from the bottom up. A package belongs to the
// longest folder that holds it, and may import its own layer and those that it names.
var layers = map[string][]string{
	"internal/base":      {},
	"internal/engine":    {"internal/base"},
	".":                  {"internal/base"},
	"licenses":           {},
	"transport":          {"internal/base", "."},
	"internal/field":     engines,
	"internal/config":    slices.Concat(engines, []string{"internal/field"}),
	"internal/store":     engines,
	"internal/outbox":    services,
	"internal/auth":      services,
	"internal/telemetry": services,
	"internal/deploy":    slices.Concat(services, []string{"licenses"}),
	"internal/web":       slices.Concat(services, []string{"internal/deploy"}),
	"internal/site":      slices.Concat(services, []string{"internal/deploy", "internal/web"}),
	"internal/feature":   slices.Concat(services, []string{"internal/deploy", "internal/web", "internal/site"}),
}

var (
	engines  = []string{"internal/base", "internal/engine", "."}
	services = slices.Concat(engines, []string{"transport", "internal/field", "internal/config", "internal/store", "internal/outbox", "internal/auth", "internal/telemetry"})
)

// top are the folders that put the program together or test it, and so may import anything.
var top = []string{"cmd", "host", "internal/app", "internal/cli", "examples", "test", "internal/engine/pdf/pdftest"}

// layerOf returns the folder that an import path belongs to, or "" if it has none.
func layerOf(importPath string) string {
	if importPath == module {
		return "."
	}
	for folder := strings.TrimPrefix(importPath, module+"/"); folder != "."; folder = path.Dir(folder) {
		if _, known := layers[folder]; known || slices.Contains(top, folder) {
			return folder
		}
	}
	return ""
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	list.Dir = testenv.Root(t)
	out, err := list.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestEachLayerImportsOnlyWhatItMay(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		from := layerOf(paths[0])
		if from == "" {
			t.Errorf("%s is in no layer", paths[0])
		}
		if slices.Contains(top, from) {
			continue
		}
		for _, imported := range paths[1:] {
			to := layerOf(imported)
			if strings.HasPrefix(imported, module) && to != from && !slices.Contains(layers[from], to) {
				t.Errorf("%s imports %s, but %s may not import %s", paths[0], imported, from, to)
			}
		}
	}
}
