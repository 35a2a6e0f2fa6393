package notify

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestFailuresReadInJapanese(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusForbidden)
	}))
	defer receiver.Close()
	hook, err := NewWebhook(receiver.URL, Slack, nil)
	if err != nil {
		t.Fatal(err)
	}
	err = InJapanese(hook).Send(t.Context(), Message{})
	if refused, ok := errors.AsType[*refusal](err); !ok || refused.RetryAfter() != 7*time.Second || !strings.Contains(err.Error(), "403 Forbidden と応答しました。設定の") {
		t.Errorf("the webhook's failure is %v", err)
	}
	if err := InJapanese(hook).Check(t.Context()); err != nil {
		t.Errorf("a success became %v", err)
	}
	err = InJapanese(Mail{Server: MailServer{Sendmail: filepath.Join(t.TempDir(), "none")}}).Check(t.Context())
	if _, missing := errors.AsType[*exec.Error](err); !missing || !strings.Contains(err.Error(), "sendmail を実行できません") {
		t.Errorf("the mail's failure is %v", err)
	}
}
