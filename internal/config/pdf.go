package config

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/invoice"
)

// PDF is the pdf toolset's settings.
type PDF struct {
	Place
	ToolOptions
	Folder  Path     `yaml:"folder" doc:"The one folder that files are read from and saved to."`
	Font    Path     `yaml:"font" doc:"A TrueType or OpenType font to use. The built-in one supplies the characters that it lacks."`
	Keep    Duration `yaml:"keep" default:"1h" doc:"How long a result's id and link work."`
	Storage Size     `yaml:"storage" default:"256MiB" doc:"The room for results. When it is full, the oldest are deleted."`
	Issuer  *Issuer  `yaml:"issuer" doc:"The seller on every quotation, invoice and receipt. Without it, each call names one."`
}

// Issuer is the seller on an invoice.
type Issuer struct {
	Place
	Name         string `yaml:"name,required"`
	Registration string `yaml:"registration_number" doc:"登録番号: T and 13 digits."`
	Address      string `yaml:"address"`
	Phone        string `yaml:"phone"`
	Email        string `yaml:"email"`
	Bank         string `yaml:"bank" doc:"Where to pay. Printed on invoices only."`
}

func (p *PDF) validate(*Config) error {
	if p.Long != nil && *p.Long {
		return p.At("long").Errorf(
			"a job would store the documents that callers send; remove this, as long work becomes a job by itself",
			"ジョブにすると、送られた文書が保存されます。時間のかかる処理は自動でジョブになるため、この設定は削除してください")
	}
	return nil
}

func (i *Issuer) validate(*Config) (err error) {
	if i.Registration == "" {
		return nil
	}
	i.Registration, err = invoice.ParseRegistration(i.Registration)
	return i.At("registration_number").Explain(err)
}
