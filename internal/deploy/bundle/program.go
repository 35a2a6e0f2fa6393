package bundle

import (
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
)

// serversFolder, beside the program in a release archive, holds the server binaries.
const serversFolder = "servers"

// findProgram settles on a server binary: the one that was named, else the
// archive's, else this very program.
func (b *Bundle) findProgram() error {
	options := &b.options
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if options.Program == "" {
		options.Program = filepath.Join(filepath.Dir(followLinks(self)), serversFolder, "madoguchi-"+options.OS+"-amd64")
		if _, err := os.Stat(options.Program); err != nil {
			if options.OS != runtime.GOOS {
				return errors.New(b.language.Sprintf("the program for %[1]s is missing: %[2]s\n"+
					"Keep the archive's servers folder beside madoguchi. From source, build it and name it with --binary:\n"+
					"  %[3]s",
					"%[1]s 用のプログラムがありません: %[2]s\n"+
						"ダウンロードしたファイルの servers フォルダを、madoguchi と同じ場所に置いてください。ソースから作る場合は、次でできたファイルを --binary で指定します:\n"+
						"  %[3]s", options.OS, options.Program, buildCommand(options.OS)))
			}
			options.Program = self
		}
	}
	return b.checkProgram()
}

// checkProgram catches here what the host would answer with a bare 500.
func (b *Bundle) checkProgram() error {
	program := b.options.Program
	own, _ := debug.ReadBuildInfo()
	info, err := buildinfo.ReadFile(program)
	if err != nil || own == nil || info.Path != own.Path {
		return errors.New(b.language.Sprintf("%s is not a madoguchi program", "%s は madoguchi のプログラムではありません", program))
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	if settings["GOOS"] != b.options.OS {
		return errors.New(b.language.Sprintf("%s is built for %s, not %s", "%s は %s 用で、%s では動きません", program, settings["GOOS"], b.options.OS))
	}
	if settings["GOARCH"] != "amd64" {
		b.notes = append(b.notes, b.language.Sprintf("The program is built for %s, and most hosts need amd64. --binary names another.",
			"このプログラムは %s 用ですが、多くのサーバーでは amd64 用が必要です。--binary で別のものを指定できます。", settings["GOARCH"]))
	}
	if !isStatic(program) {
		return errors.New(b.language.Sprintf("%s is not static: it needs a C library that the host may lack.\nBuild one that is, and name it with --binary:\n  %s",
			"%s は静的リンクではないため、必要な C ライブラリがないサーバーでは動きません。\n次のコマンドで作り直し、--binary で指定してください:\n  %s",
			program, buildCommand(b.options.OS)))
	}
	if info.Main.Version != own.Main.Version {
		b.notes = append(b.notes, b.language.Sprintf("The server's program is version %s, and this one is %s.",
			"サーバー用プログラムのバージョン（%s）が、このプログラム（%s）と違います。", info.Main.Version, own.Main.Version))
	}
	return nil
}

// isStatic reports whether a program runs with no loader and no library of the host's.
func isStatic(program string) bool {
	file, err := elf.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	return !slices.ContainsFunc(file.Progs, func(segment *elf.Prog) bool { return segment.Type == elf.PT_INTERP })
}

func buildCommand(system string) string {
	return "CGO_ENABLED=0 GOOS=" + system + " GOARCH=amd64 go build -ldflags=-s -o madoguchi-" + system + " ./cmd/madoguchi"
}

func (b *Bundle) addProgram() error {
	if err := b.copy(b.options.Program, b.layout.program()); err != nil {
		return err
	}
	target := b.path(b.layout.program())
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	b.programSize = info.Size()
	return os.Chmod(target, 0o755) // suEXEC refuses a program that others may write
}
