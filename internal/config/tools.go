package config

import "github.com/madoguchi-mcp/madoguchi"

// ToolOptions may stand on any entry that makes tools, and under `tools:`.
// A field that is left out keeps the tool's own default.
type ToolOptions struct {
	Access
	Title   string `yaml:"title" doc:"The tool's name as shown to people."`
	Risk    string `yaml:"risk" enum:"read,write,confirm" doc:"read changes nothing; write acts at once; confirm shows a preview first."`
	Confirm string `yaml:"confirm" enum:"link" doc:"With link, nothing is written until a person opens a link and presses its button."`
	Log     *bool  `yaml:"log" doc:"Whether the audit log holds the arguments' values. Personal fields are always masked."`
	Enabled *bool  `yaml:"enabled" doc:"false switches the tool off."`
	Long    *bool  `yaml:"long" doc:"Run as a job: the call returns a job id at once."`
}

// Off reports whether the owner switched the entry off.
func (o ToolOptions) Off() bool { return o.Enabled != nil && !*o.Enabled }

// ToolOverride is an entry of `tools:`, which wins over an entry's own options.
type ToolOverride struct {
	Place
	ToolOptions
	Description string   `yaml:"description" doc:"Replaces the tool's description."`
	Timeout     Duration `yaml:"timeout" doc:"How long one call may take."`
}

// Access says who may use a tool, resource or prompt on the network.
type Access struct {
	Public *bool  `yaml:"public" doc:"Whether a caller on the network may use it without credentials."`
	Scope  string `yaml:"scope" doc:"The scope that a caller needs."`
}

// Over returns the access that results from saying a, at a place, of something
// that has the access usual.
func (a Access) Over(at Place, usual madoguchi.Access) (madoguchi.Access, error) {
	public := a.Public != nil && *a.Public
	switch {
	case public && a.Scope != "":
		return usual, at.At("scope").Errorf("what is public needs no scope; remove one of the two", "public と scope は同時に指定できません。どちらかを消してください")
	case a.Scope != "" && !IsScope(a.Scope):
		return usual, at.At("scope").expected("one scope, in ASCII without spaces", "空白を含まない半角のスコープひとつ")
	case public:
		return madoguchi.Access{OwnRecords: usual.OwnRecords}, nil
	case a.Scope != "":
		return madoguchi.Access{Private: true, Scope: a.Scope}, nil
	}
	usual.Private = usual.Private || a.Public != nil
	return usual, nil
}
