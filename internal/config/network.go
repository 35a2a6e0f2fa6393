package config

import (
	"errors"
	"net/netip"
)

func (c *Config) validateOrigins() error {
	var problems []error
	for i, origin := range c.Origins {
		if u, err := ParseWebAddress(origin); origin != "*" && (err != nil || len(u.Path) > 1) {
			problems = append(problems, c.At("origins").Index(i).expected("an origin such as https://shop.example", "https://shop.example のようなオリジン"))
		}
	}
	return errors.Join(problems...)
}

// Limits bound what one caller may ask.
type Limits struct {
	Place
	Rate    Rate         `yaml:"rate,short" default:"300/10m" doc:"Calls allowed to each caller on the network, or off."`
	Timeout Duration     `yaml:"timeout" doc:"How long one call may take."`
	Ranges  Named[Range] `yaml:"ranges" doc:"Address ranges that many users share, each with its own allowance."`
}

// Range is a pool of addresses, such as a hosted assistant's.
type Range struct {
	Place
	Addresses []Network `yaml:"addresses" doc:"Addresses or CIDR ranges. May be left out for a built-in range."`
	File      Path      `yaml:"file" doc:"A JSON file of addresses as OpenAI publishes them, such as chatgpt-connectors.json."`
	Rate      Rate      `yaml:"rate,required" doc:"Calls allowed to the whole range, or off."`
}

// Network is an IP address or a CIDR range.
type Network struct{ netip.Prefix }

func (n *Network) decodeFrom(at Place) error {
	word, err := at.word()
	if err != nil {
		return err
	}
	if address, err := netip.ParseAddr(word); err == nil {
		n.Prefix = netip.PrefixFrom(address, address.BitLen())
	} else if n.Prefix, err = netip.ParsePrefix(word); err != nil {
		return at.expected("an address or range such as 192.0.2.1 or 192.0.2.0/24", "192.0.2.1 や 192.0.2.0/24 のようなアドレス")
	}
	return nil
}
