package notify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// noSendmail keeps its [exec.Error], by which a check knows the owner's own computer.
type noSendmail struct{ cause, text error }

func (e noSendmail) Error() string   { return e.text.Error() }
func (e noSendmail) Unwrap() []error { return []error{e.text, e.cause} }

func (s MailServer) sendmailPath() (string, error) {
	path, err := exec.LookPath(cmp.Or(s.Sendmail, "sendmail"))
	if err != nil && s.Sendmail == "" { // cron's and CGI's PATH seldom has it
		path, err = exec.LookPath("/usr/sbin/sendmail")
	}
	if err != nil {
		return "", noSendmail{err, bilingual.Error("cannot run sendmail (%v); set `smtp:` or `sendmail:` under `mail:` in the config",
			"sendmail を実行できません。設定の `mail:` に `smtp:` か `sendmail:` を指定してください（%v）", err)}
	}
	return path, nil
}

// runSendmail runs sendmail itself, because the mail library takes a mere warning for a
// failure, and the message would be sent again and again.
func (s MailServer) runSendmail(ctx context.Context, msg *mail.Msg) error {
	path, err := s.sendmailPath()
	if err != nil {
		return err
	}
	var text, complaint bytes.Buffer
	if _, err := msg.WriteTo(&text); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, "-oi", "-t", "-f", msg.GetFrom()[0].Address)
	// Local programs take local line ends; qmail would double CRLF.
	cmd.Stdin = bytes.NewReader(bytes.ReplaceAll(text.Bytes(), []byte("\r\n"), []byte("\n")))
	cmd.Stderr = &complaint
	cmd.WaitDelay = time.Second // a child delivering in the background may keep stderr open
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		line, _, _ := strings.Cut(complaint.String(), "\n")
		return bilingual.Error("%s: %v: %.200q", "%s がメールを受け付けませんでした（%v: %.200q）", path, err, line)
	}
	return nil
}
