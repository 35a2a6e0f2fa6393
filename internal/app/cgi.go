package app

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/cgi"
)

// cgiTimeout bounds a process that no web server stops. It is longer than any
// assistant waits.
const cgiTimeout = 5 * time.Minute

const detachedPatience = 500 * time.Millisecond

// AnswerCGI answers the one request that this process was started for.
func AnswerCGI() error {
	var reply cgi.Reply
	request, err := cgi.Read()
	if err != nil {
		http.Error(&reply, "The request cannot be read.", http.StatusBadRequest)
		return cmp.Or(reply.Send(os.Stdout, ""), err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), cgiTimeout)
	defer cancel()
	a, err := Open(ctx, Options{Mode: CGI, Config: cgiConfig(), Stderr: &cgi.ErrorLog{}})
	if err != nil { // it names files and keys, so only the owner may see it
		http.Error(&reply, "madoguchi cannot start. The web server's error log says why.\n"+
			"madoguchi を起動できません。原因はサーバーのエラーログにあります。", http.StatusInternalServerError)
		return cmp.Or(reply.Send(os.Stdout, request.Method), err)
	}
	defer a.Close()

	site := a.Site()
	site.closeBundleFolders()
	base, route := request.Split(site.publicPath)
	site.handler().ServeHTTP(&reply, under(request.WithContext(ctx), base, route))
	a.live.Flush()
	err = reply.Send(os.Stdout, request.Method)
	if site.Config.Store != "" { // a store on the network may be slow to answer
		site.hangUp()
	}
	for _, work := range site.afterReplies {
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

// hangUp ends a CGI request before its process ends. That is for slow work only:
// when a process outlives its reply, Apache sleeps for 47 ms before it reads the
// connection's next request.
func (s *Site) hangUp() {
	if stderr, ok := s.app.options.Stderr.(*cgi.ErrorLog); ok {
		stderr.HangUp(s.stateLog("error.log"))
	}
}

// afterReply has each CGI request do work once its reply is written. Work that
// takes more than a few milliseconds belongs in runDetached.
func (s *Site) afterReply(work func(context.Context)) {
	s.afterReplies = append(s.afterReplies, work)
}

// runDetached runs one of the program's commands, such as work --once, in a
// process that the web server does not end. Some web servers hold the reply until
// this process exits, so it waits for the command for a moment only.
func (s *Site) runDetached(args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, append(args, "--config="+s.Config.File)...)
	cgi.Detach(cmd)
	if log, err := os.OpenFile(filepath.Join(string(s.Config.State), "error.log"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		defer log.Close()
		cmd.Stderr = log
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	s.hangUp()
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err = <-ended:
	case <-time.After(detachedPatience):
	}
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	return nil
}
