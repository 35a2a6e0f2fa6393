package site

import (
	"cmp"
	"errors"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// Tool calls add, which declares the one tool that is named after an entry of
// the config, unless the entry is switched off. Then it applies the options.
func (b *Builder) Tool(entry config.Place, options config.ToolOptions, add func(*madoguchi.Server) error) error {
	if !options.Off() {
		if err := add(b.Server); err != nil {
			return err
		}
	}
	return b.Adjust(entry, options, entry.Key)
}

// Adjust applies the options of an entry to the tools that it has declared, and
// then what `tools:` says of them, so that they are final. If the entry is
// switched off, they need not have been declared.
func (b *Builder) Adjust(entry config.Place, options config.ToolOptions, names ...string) error {
	for _, name := range names {
		b.Added.Tools = append(b.Added.Tools, name)
		if err := b.adjustTool(name, config.ToolOverride{Place: entry, ToolOptions: options}); err != nil {
			return err
		}
		if override := b.Config.Tools.Get(name); override != nil && !options.Off() {
			if err := b.adjustTool(name, *override); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Builder) adjustTool(name string, with config.ToolOverride) error {
	if with.Off() {
		_ = b.Server.RemoveTool(name) // fails only if it was never added
		return nil
	}
	if with == (config.ToolOverride{Place: with.Place}) {
		return nil
	}
	var refusal error
	err := b.Server.UpdateTool(name, func(tool *madoguchi.Tool) {
		tool.Description = cmp.Or(with.Description, tool.Description)
		tool.Timeout = cmp.Or(with.Timeout.Duration, tool.Timeout)
		refusal = applyOptions(with.Place, with.ToolOptions, tool)
	})
	return cmp.Or(refusal, with.Wrap(err))
}

func applyOptions(at config.Place, options config.ToolOptions, tool *madoguchi.Tool) (err error) {
	risk := madoguchi.Risk(options.Risk)
	switch {
	case risk == madoguchi.Read && cmp.Or(tool.Risk, madoguchi.Read) != madoguchi.Read:
		return at.At("risk").Errorf("%s changes something, so its risk is write or confirm",
			"%s は書き込みを行うため、risk は write か confirm にしてください", tool.Name)
	case options.Confirm != "" && cmp.Or(risk, madoguchi.Confirm) != madoguchi.Confirm:
		return at.At("risk").Errorf("with `confirm: link` the risk is confirm; remove one of the two",
			"`confirm: link` のとき risk は confirm です。どちらかを消してください")
	case options.Log != nil && *options.Log && tool.Log == madoguchi.LogNothing:
		return at.At("log").Errorf("%s never logs its input", "%s の入力は記録できません", tool.Name)
	}
	tool.Title = cmp.Or(options.Title, tool.Title)
	tool.Risk = cmp.Or(risk, tool.Risk)
	tool.ConfirmByLink = options.Confirm != "" || tool.ConfirmByLink && tool.Risk == madoguchi.Confirm
	if tool.ConfirmByLink {
		tool.Risk = madoguchi.Confirm
	}
	if options.Long != nil {
		tool.Long = *options.Long
	}
	if options.Log != nil && tool.Log != madoguchi.LogNothing {
		tool.Log = madoguchi.LogNames
		if *options.Log {
			tool.Log = madoguchi.LogValues
		}
	}
	tool.Access, err = options.Access.Over(at, tool.Access)
	return err
}

// AdjustOtherTools applies `tools:` to the tools that no entry made. The app
// package calls it after the last feature.
func (b *Builder) AdjustOtherTools() error {
	if len(b.Config.Tools) == 0 {
		return nil
	}
	listing := b.Server.Listing()
	var problems []error
	for _, entry := range b.Config.Tools {
		switch tool := listing.Tool(entry.Key); {
		case slices.Contains(b.Added.Tools, entry.Key):
		case tool == nil:
			problems = append(problems, entry.Unknown("tool", "ツール", entry.Key, listing.ToolNames()))
		case tool.Toolset == "job":
			problems = append(problems, entry.Errorf("%s follows the long tools, and takes no options", "%s は long のツールに従うため、設定できません", entry.Key))
		default:
			problems = append(problems, b.adjustTool(entry.Key, entry))
		}
	}
	return errors.Join(problems...)
}
