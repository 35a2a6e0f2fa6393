package config

import "errors"

// Form is one kind of request.
type Form struct {
	Place
	ToolOptions
	Description string           `yaml:"description" doc:"What the customer asks for."`
	Fields      Named[FormField] `yaml:"fields,required" doc:"What the customer fills in: fields by name, or a list such as [name, phone, optional note]."`
	Total       *Total           `yaml:"total" doc:"Adds up the items, with tax and shipping, and adds the tool quote_NAME."`
	Notify      []Notify         `yaml:"notify" doc:"Who hears of each request."`
	Reply       string           `yaml:"reply" doc:"What the customer is told with the receipt, such as when the shop will call."`
	PerCustomer int              `yaml:"per_customer" default:"5" doc:"Requests per phone number or mail address in 24 hours. 0 for no limit."`
	DailyCap    int              `yaml:"daily_cap" default:"200" doc:"Requests a day that are notified singly; the rest come in digests. 0 for no cap."`
	Paused      bool             `yaml:"paused" doc:"Refuse new requests for now."`
	SelfService *bool            `yaml:"self_service" doc:"Give the customer a key and a link with which to see or cancel the request. By default, if the form has a slot."`
}

func (f *Form) validate(c *Config) error {
	switch override := c.Tools.Get(f.Key); {
	case f.Long != nil && *f.Long, override != nil && override.Long != nil && *override.Long:
		// A job would keep the customer's answers where erasing does not reach.
		return f.At("long").Errorf("a form is stored at once, and cannot be long", "フォームはその場で保存されるため、long にはできません")
	case len(f.Fields) == 0:
		return f.At("fields").Errorf("a form needs at least one field", "フォームには項目がひとつ以上必要です")
	case f.Risk == "read":
		return f.At("risk").Errorf("a form writes, so use confirm or write", "フォームは書き込みを行うため、confirm か write を指定してください")
	}
	return errors.Join(f.validateSlot(c), f.notNegative("per_customer", f.PerCustomer), f.notNegative("daily_cap", f.DailyCap))
}

// maxFieldLength is the most that max_length can be.
const maxFieldLength = 10000

// FormField is one answer in a form.
type FormField struct{ Field }

func (f *FormField) validate(c *Config) error {
	if err := f.Field.validate(c); err != nil {
		return err
	}
	if f.Has("max_length") && (f.MaxLength < 1 || f.MaxLength > maxFieldLength) {
		return f.At("max_length").Errorf("write a number from 1 to %d", "1 から %d までの数を書いてください", maxFieldLength)
	}
	if !f.Has("personal") && f.Kind().FreeText {
		f.Personal = true
	}
	return nil
}
