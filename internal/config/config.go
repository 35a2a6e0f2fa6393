// Package config reads madoguchi.yaml into typed values, strictly: every
// mistake is reported with its file and line.
//
// The structs describe the file through their tags:
//
//	yaml:"key"           the key
//	yaml:"key,required"  it must be given
//	yaml:"key,short"     a bare value may stand for the whole mapping, and fills this field
//	enum:"a,b"           the values allowed, of a string or of each string in a list
//	default:"10m"        the value when the key is left out
//	doc:"…"              shown by editors, through the JSON Schema
//
// An embedded struct lends its keys, and an embedded [Place] is told where the
// mapping is. A single value may stand for a list of one. A struct with the
// method validate(*Config) error is checked once the whole file is decoded.
package config

import (
	"errors"

	"github.com/madoguchi-mcp/madoguchi"
)

// Config is a whole config file.
type Config struct {
	Place

	Name         string             `yaml:"name" default:"madoguchi" doc:"The server's name, as assistants see it."`
	Title        string             `yaml:"title" doc:"The name shown to people."`
	Description  string             `yaml:"description" doc:"One sentence on what the server offers."`
	Version      string             `yaml:"version" doc:"The version of this service. By default, the program's."`
	Instructions string             `yaml:"instructions" doc:"Tells an assistant when to use this server, and when not to."`
	URL          string             `yaml:"url" doc:"The public address, without /mcp."`
	Language     madoguchi.Language `yaml:"language" enum:"en,ja" doc:"The language of messages for the owner and customers."`
	Toolsets     []string           `yaml:"toolsets" enum:"japan,pdf,diagnostic" doc:"Built-in toolsets to serve."`
	State        Path               `yaml:"state" doc:"The folder for the store, keys, indexes and logs; by default .madoguchi. MADOGUCHI_STATE overrides it."`

	Private bool                `yaml:"private" doc:"Ask for credentials for every tool, resource and prompt on the network."`
	Tools   Named[ToolOverride] `yaml:"tools" doc:"Options for any tool, by name."`

	// What is served.
	Shop      *Shop            `yaml:"shop" doc:"How to reach the shop and when it is open: the tool get_shop_info, and every page's footer."`
	Catalogs  Named[Catalog]   `yaml:"catalogs" doc:"Tables served as a search tool and a get tool."`
	Documents Named[Documents] `yaml:"documents" doc:"The shop's own files or web pages, served as a search tool and a get tool."`
	Schedules Named[Schedule]  `yaml:"schedules" doc:"Staff, rooms or seats whose time a form's slot books."`
	Forms     Named[Form]      `yaml:"forms" doc:"Tools that take a customer's request."`
	Notify    []Notify         `yaml:"notify" doc:"Where the owner is notified, and who hears of a form that names nobody. By default, the targets of all forms."`
	Mail      Mail             `yaml:"mail" doc:"How mail is sent. By default, with the host's sendmail."`
	Retention Duration         `yaml:"retention" default:"180d" doc:"How long personal fields are kept after the owner was first notified of a request or marked it."`
	Databases Named[Database]  `yaml:"databases" doc:"Databases that queries run on."`
	Queries   Named[Query]     `yaml:"queries" doc:"Fixed SQL statements served as tools."`
	APIs      Named[API]       `yaml:"apis" doc:"HTTP calls served as tools."`
	Resources Named[Resource]  `yaml:"resources" doc:"Files and text that an assistant can read."`
	Prompts   Named[Prompt]    `yaml:"prompts" doc:"Ready-made requests that a user can pick."`
	Calendars Named[Calendar]  `yaml:"calendars" doc:"Business calendars besides standard, bank and government."`
	Holidays  Path             `yaml:"holidays" doc:"A newer syukujitsu.csv from the Cabinet Office. It wins for the years that it covers."`
	TaxRates  []TaxRate        `yaml:"tax_rates" doc:"Consumption tax rates by date, over the built-in ones."`
	PDF       PDF              `yaml:"pdf" doc:"Settings of the pdf toolset."`
	Pages     Pages            `yaml:"pages" doc:"The web pages that customers see."`

	// Who may call, and how often.
	Limits         Limits    `yaml:"limits" doc:"Bounds on what one caller may ask."`
	TrustedProxies []Network `yaml:"trusted_proxies" doc:"Addresses whose X-Forwarded-For is believed. By default, loopback."`
	Origins        []string  `yaml:"origins" doc:"Web origins, besides that of url, whose pages may call the server."`
	Hosts          []string  `yaml:"hosts" doc:"Host names, besides that of url and loopback, that the server answers to."`
	Auth           Auth      `yaml:"auth" doc:"How callers prove who they are."`
	TLS            *TLS      `yaml:"tls" doc:"Serve HTTPS with these certificates."`

	// Running and going live.
	Store     StoreURL  `yaml:"store" doc:"postgres://… for several machines. By default, SQLite in the state folder."`
	Telemetry Telemetry `yaml:"telemetry" doc:"Traces and metrics of serve and stdio. Off by default."`
	Checks    []Check   `yaml:"checks" doc:"Calls that check and smoke make, with what they must return."`
	Publish   Publish   `yaml:"publish" doc:"Listings in the MCP Registry and in ChatGPT."`

	// File is the absolute path of the config, or "" when there is none.
	File string
	// Dir is the absolute folder that relative paths start from.
	Dir string
}

func (c *Config) validate(*Config) error { return errors.Join(c.validateOrigins(), c.validateURL()) }

func (c *Config) validateURL() error {
	c.URL = TrimEndpoint(c.URL)
	if c.URL == "" {
		return nil
	}
	if _, err := ParseWebAddress(c.URL); err != nil {
		return c.At("url").Errorf(
			"%q is not an address such as https://shop.example or https://shop.example/ai",
			"%q は https://shop.example や https://shop.example/ai の形のアドレスではありません", c.URL)
	}
	return nil
}
