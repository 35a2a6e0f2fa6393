package schedule_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// mails returns the decoded subjects, texts and files of the mails sent since it was last called.
func (s *salon) mails() string {
	s.work()
	files, err := filepath.Glob(filepath.Join(s.dir, "mail.*"))
	s.OK(err)
	var all strings.Builder
	for _, file := range files {
		m, err := mail.EMLToMsgFromFile(file)
		s.OK(err)
		fmt.Fprintln(&all, m.GetToString(), m.GetGenHeader(mail.HeaderSubject))
		for _, part := range m.GetParts() {
			text, err := part.GetContent()
			s.OK(err)
			all.Write(text)
		}
		for _, attachment := range m.GetAttachments() {
			_, err := attachment.Writer(&all)
			s.OK(err)
		}
		s.OK(os.Remove(file))
	}
	return all.String()
}

func TestTheCustomerIsMailedOnlyTheShopsWords(t *testing.T) {
	testenv.Program(t, "sh")
	s := newSalon(t, "staff: [Sato]")
	r := s.book(1, "DAY3 10:00", arguments{"email": "hanako@mail.example", "name": "visit evil.example", "menu": []arguments{{"id": "Cut"}}})
	first := s.mails()
	s.want(first, "hanako@mail.example", "Confirmed", "DAY3 10:00-11:00", "Cut", "Sato", "https://salon.example/requests/"+r.Receipt,
		"DTSTART:ICS3T010000Z", "SEQUENCE:0", "!evil", "!090-", "!Reminder")

	s.confirm("move_request", r.own(arguments{"start": "DAY5 11:00"}))
	s.want(s.mails(), "Moved", "DAY5 11:00-12:00", "SEQUENCE:1", regexp.MustCompile(`UID:\S+`).FindString(first), "!DAY3")
	s.Pass(time.Until((s.today + 4).Start().Add(10 * time.Hour)))
	s.want(s.mails(), "!Reminder")
	s.Pass(2 * time.Hour)
	s.want(s.mails(), "Reminder", "DAY5 11:00", "!DAY3")

	s.confirm("cancel_request", r.own(nil))
	s.want(s.mails(), "is cancelled", "STATUS:CANCELLED", "SEQUENCE:2", "!https")

	erased := s.book(2, "DAY8 10:00", arguments{"email": "taro@mail.example"})
	_, err := s.forms.Erase(t.Context(), owner(), erased.Receipt)
	s.OK(err)
	s.Pass(3 * oneDay)
	s.want(s.mails(), "!taro")
}
