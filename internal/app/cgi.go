package app

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/cgi"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// cgiTimeout bounds a process that no web server stops. It is longer than any
// assistant waits.
const cgiTimeout = 5 * time.Minute

// AnswerCGI answers the one request that this process was started for.
func AnswerCGI(extend Extension) error {
	var reply cgi.Reply
	request, err := cgi.Read()
	if err != nil {
		http.Error(&reply, "The request cannot be read.", http.StatusBadRequest)
		return cmp.Or(reply.Send(os.Stdout, ""), err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), cgiTimeout)
	defer cancel()
	a, err := Open(ctx, Options{Mode: site.CGI, Config: cgiConfig(), Stderr: &cgi.ErrorLog{}, Extend: extend})
	if err != nil { // it names files and keys, so only the owner may see it
		http.Error(&reply, "madoguchi cannot start. The web server's error log says why.\n"+
			"madoguchi を起動できません。原因はサーバーのエラーログにあります。", http.StatusInternalServerError)
		return cmp.Or(reply.Send(os.Stdout, request.Method), err)
	}
	defer a.Close()

	s := a.Site()
	s.closeBundleFolders()
	base, route := request.Split(s.publicPath)
	s.handler().ServeHTTP(&reply, under(request.WithContext(ctx), base, route))
	a.live.Flush()
	err = reply.Send(os.Stdout, request.Method)
	if s.Config.Store != "" { // a store on the network may be slow to answer
		s.HangUp()
	}
	for _, work := range s.Added.AfterReplies {
		work(ctx)
	}
	return err
}

// cgiConfig finds the config that MADOGUCHI_CONFIG names, or else the one beside
// the program. It returns "" if there is neither.
func cgiConfig() string {
	if path := os.Getenv("MADOGUCHI_CONFIG"); path != "" {
		return path
	}
	executable, _ := os.Executable()
	for _, program := range []string{os.Getenv("SCRIPT_FILENAME"), executable} { // the first may be a link to the second
		if path := config.Find(filepath.Dir(program)); path != "" && program != "" {
			return path
		}
	}
	return ""
}
