package config

import "net/http"

// API is one HTTP call.
type API struct {
	Place
	ToolOptions
	Description string            `yaml:"description" doc:"What the call finds or does."`
	Method      string            `yaml:"method" default:"GET" enum:"GET,POST,PUT,PATCH,DELETE" doc:"Any but GET needs confirming by default."`
	URL         string            `yaml:"url,required" doc:"The address to call. Its path and query may hold {name}."`
	Query       map[string]string `yaml:"query" doc:"More of the query string. A value may hold {name}."`
	Headers     map[string]string `yaml:"headers" doc:"Headers to send. A value may hold {name}."`
	Body        JSON              `yaml:"body" doc:"Sent as JSON. A text may hold {name}; one that is only {name} takes the parameter's type."`
	Params      Named[Param]      `yaml:"params" doc:"The call's parameters. One that no {name} places goes in the query string, or for POST, PUT and PATCH in the body."`
	Fields      []string          `yaml:"fields" doc:"The only fields of the reply that are passed on, such as items.name; \"*\" for all."`
	ErrorFields []string          `yaml:"error_field" doc:"The field of a refusal (HTTP 4xx) that says why, such as error.message. It is passed on. Several are allowed."`
	Notify      []Notify          `yaml:"notify" doc:"Who is told of each write that succeeds. An empty list means the config's own notify."`
	Idempotent  bool              `yaml:"idempotent" doc:"Whether a call that changes something is safe to repeat after a failure."`
	MaxReply    Size              `yaml:"max_reply" default:"1MiB" doc:"The most that is read from the API."`
	MaxSize     Size              `yaml:"max_size" default:"32KiB" doc:"The most that is passed on."`
	Timeout     Duration          `yaml:"timeout" doc:"How long one call may take, with its retries. By default, limits.timeout, or 15m if long."`
}

// Writes reports whether the call is taken to change something.
func (a *API) Writes() bool { return a.Method != http.MethodGet && a.Risk != "read" }

func (a *API) validate(*Config) error {
	if len(a.Fields) == 0 && !a.Writes() {
		return a.At("fields").Errorf("list the fields of the reply that may be passed on, such as [name, stock.count], or \"*\" for all",
			"応答のうち渡してよい項目を [name, stock.count] のように書いてください。すべて渡すときは \"*\" です")
	}
	return nil
}
