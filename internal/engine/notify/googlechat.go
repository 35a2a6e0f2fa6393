package notify

// googleChat puts the text in a code block under the subject.
type googleChat struct{ plainPost }

// googleChatText keeps a message within 32,000 bytes: a character takes at most 6 as JSON.
const googleChatText codeBlock = 5000

func (googleChat) name() string         { return "google_chat" }
func (googleChat) domains() []string    { return []string{"chat.googleapis.com"} }
func (googleChat) holds(m Message) bool { return googleChatText.holds(m) }

func (googleChat) body(m Message) any {
	return struct {
		Text string `json:"text"`
	}{inert(m.Subject) + "\n" + googleChatText.of(m)}
}
