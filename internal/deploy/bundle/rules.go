package bundle

import (
	"errors"
	"path"
)

// The rules keep to directives that shared hosts allow: CGIPassAuth and most of
// Options are answered with a 500 on some.
const (
	heading = "# Written by `madoguchi bundle`. The next bundle replaces this file.\n"

	runCGI = "# If every address answers 500, make the bundle with --no-options.\n" +
		"Options +ExecCGI\n"

	// Apache hides Authorization from CGI. suEXEC drops it again once an internal
	// redirect has renamed it, so it is copied where the program is run.
	ownRules = "AddHandler cgi-script .cgi\n" +
		"RewriteEngine On\n" +
		"RewriteRule ^ - [E=HTTP_AUTHORIZATION:%{HTTP:Authorization}]\n"

	// A folder stands for one path, so that no .htaccess of the site is replaced.
	// It must answer without a closing slash, and without a redirect.
	forwardingRules = "DirectorySlash Off\n" +
		"RewriteEngine On\n" +
		"RewriteOptions AllowNoSlash\n"

	closedRules = "Require all denied\n"
)

func (b *Bundle) addRules() error {
	l := b.layout
	toProgram := " /" + l.program() + " [L]\n"
	rules := ownRules + `RewriteRule !^madoguchi\.cgi(/|$)` + toProgram
	// Sakura, the FreeBSD host, runs .cgi files anyway, and restricts Options.
	if b.options.OS == "linux" && !b.options.NoOptions {
		rules = runCGI + rules
	}

	var problems []error
	add := func(folder, rules string) {
		problems = append(problems,
			b.write(path.Join(folder, rulesFile), []byte(heading+rules)),
			b.write(path.Join(folder, blankPage), []byte("<!doctype html><title>madoguchi</title>\n")))
	}
	add(l.folder, rules)
	add(l.private(), closedRules)
	add(l.state(), closedRules)
	for _, folder := range l.forwarded() {
		problems = append(problems, b.write(path.Join(folder, rulesFile), []byte(heading+forwardingRules+"RewriteRule ^"+toProgram)))
	}
	return errors.Join(problems...)
}
