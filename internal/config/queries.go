package config

import "errors"

// Query is one statement.
type Query struct {
	Place
	ToolOptions
	Description string       `yaml:"description" doc:"What the statement finds or does."`
	Database    string       `yaml:"database" doc:"An entry of databases. It may be left out when there is only one."`
	Params      Named[Param] `yaml:"params" doc:"The statement's :name parameters."`
	SQL         string       `yaml:"sql,required" doc:"The statement."`
	Write       bool         `yaml:"write" doc:"Whether the statement may change data."`
	MaxAffected int          `yaml:"max_affected" default:"1" doc:"A write that touches more rows is rolled back."`
	NoMatch     string       `yaml:"no_match" doc:"What the caller reads when no row is found or changed."`
	AllowNone   bool         `yaml:"allow_no_change" doc:"A write that changes no row is a success, not an error."`
	Notify      []Notify     `yaml:"notify" doc:"Who is told of each write that succeeds. An empty list means the config's own notify."`
	Paging      bool         `yaml:"paging" doc:"Whether a caller may read past max_rows, by the argument offset. By default, only one with credentials."`
	Columns     []string     `yaml:"columns" doc:"The only columns that leave the server. By default, all that the statement returns."`
	MaxRows     int          `yaml:"max_rows" default:"100" doc:"The result is cut after this many rows."`
	MaxSize     Size         `yaml:"max_size" default:"32KiB" doc:"The result is cut before its rows pass this size."`
	Timeout     Duration     `yaml:"timeout" doc:"How long one call may take. By default, limits.timeout, or 15m if long."`
}

func (q *Query) validate(c *Config) error {
	_, err := c.Database(q.Place, q.Database)
	return errors.Join(err, q.needsPositive("max_affected", q.MaxAffected), q.needsPositive("max_rows", q.MaxRows))
}
