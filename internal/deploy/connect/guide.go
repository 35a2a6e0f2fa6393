package connect

import "github.com/madoguchi-mcp/madoguchi"

// Guide tells a customer how to add a public server to their assistant.
type Guide struct {
	Claude, ChatGPT string
	Mention         string // what ChatGPT needs in every message
	Command         string // for Claude Code
}

// GuideFor leaves out the notes of [For] that only the server's owner can act on.
func GuideFor(name, endpoint string, language madoguchi.Language) Guide {
	s := Server{Name: identifier(name), Language: language, Remote: true, Endpoint: endpoint}
	// Only the hosts whose settings are JSON can fail.
	claude, _ := claudeAI(s)
	gpt, _ := chatGPT(s)
	code, _ := claudeCode(s)
	return Guide{Claude: claude.Notes[0], ChatGPT: gpt.Notes[0], Mention: gpt.Notes[1], Command: code.Text}
}
