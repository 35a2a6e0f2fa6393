package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/base/charset"
	"github.com/madoguchi-mcp/madoguchi/internal/base/suggest"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (p *program) callCommand() *cobra.Command {
	var explain bool
	var output string
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON | - | key=value...]",
		Short: "Call one tool and print its result",
		Long: `Call one tool, and print its structured result. A tool's error goes to standard
error, and the exit status is 1. Without TOOL, the tools are listed.

Arguments are one JSON object, - to read that from standard input, or key=value
pairs. Repeat a key to make a list.`,
		Example: `  madoguchi call search_models query=ホンダの125のスクーター --explain
  madoguchi call add_days '{"date": "2027-01-04", "days": 5}'`,
		ValidArgsFunction: p.completeCall,
		RunE: p.withApp(site.Command, func(cmd *cobra.Command, args []string, a *app.App) error {
			listing := a.Server().Listing()
			if len(args) == 0 {
				return errors.New(listTools(listing))
			}
			arguments, err := readArguments(cmd.InOrStdin(), args[1:], listing, args[0])
			if err != nil {
				return err
			}
			ctx, stop := untilStopped(cmd)
			defer stop()
			a.Site().Catalogs.Prepare(ctx, args[0])
			a.Site().Documents.Prepare(ctx, args[0])
			ctx = callmode.With(ctx, callmode.Mode{Explain: explain})
			result, err := a.Call(ctx, &madoguchi.Request{Name: args[0], Arguments: arguments})
			if err != nil {
				return explainFailure(err, listing, args[0])
			}
			return printResult(cmd, result, output)
		}),
	}
	cmd.Flags().BoolVar(&explain, "explain", false, "show why each match ranked where it did")
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the document that the tool returns as `FILE`")
	return cmd
}

func listTools(listing *madoguchi.Listing) string {
	lines := []string{listing.Options().Language.Pick("Name one of these tools:", "次のいずれかのツールを指定してください:")}
	for _, tool := range listing.Tools {
		lines = append(lines, fmt.Sprintf("  %-28s %s", tool.Name, tool.Title))
	}
	return strings.Join(lines, "\n")
}

func explainFailure(err error, listing *madoguchi.Listing, name string) error {
	if listing.Tool(name) != nil {
		return err
	}
	if near := suggest.Closest(name, listing.ToolNames()); near != "" {
		return fmt.Errorf(listing.Options().Language.Pick("Unknown tool %q; did you mean %q?", "ツール %q はありません。%q の間違いではありませんか"), name, near)
	}
	return fmt.Errorf("%w\n%s", err, listTools(listing))
}

func readArguments(stdin io.Reader, words []string, listing *madoguchi.Listing, tool string) (jsontext.Value, error) {
	switch {
	case len(words) == 1 && words[0] == "-":
		data, err := io.ReadAll(stdin)
		if err != nil {
			return nil, err
		}
		text, err := charset.Decode(data)
		return jsontext.Value(text), err
	case len(words) == 1 && strings.HasPrefix(strings.TrimSpace(words[0]), "{"):
		return jsontext.Value(words[0]), nil
	}
	var fields []madoguchi.Field
	if info := listing.Tool(tool); info != nil {
		fields = info.Fields
	}
	return pairsToJSON(words, fields, listing.Options().Language)
}

// pairsToJSON leaves each value as text, which the core reads as the field's
// type. Only lists and objects need the field to be known here.
func pairsToJSON(pairs []string, fields []madoguchi.Field, language madoguchi.Language) (jsontext.Value, error) {
	given := map[string][]string{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf(language.Pick(
				"%q is not key=value. Give such pairs, or one JSON object in quotes.",
				"%q は キー=値 の形ではありません。その形で並べるか、JSON のオブジェクトをひとつ引用符で囲んで渡してください。"), pair)
		}
		given[key] = append(given[key], value)
	}
	arguments := map[string]any{}
	for key, values := range given {
		var field madoguchi.Field
		if i := slices.IndexFunc(fields, func(f madoguchi.Field) bool { return f.Name == key }); i >= 0 {
			field = fields[i]
		}
		switch first := typedValue(values[0], &field); {
		case field.Type == madoguchi.Array && (len(values) > 1 || first == any(values[0])):
			list := make([]any, len(values))
			for i, value := range values {
				list[i] = typedValue(value, field.Items)
			}
			arguments[key] = list
		case len(values) > 1:
			return nil, fmt.Errorf(language.Pick("%s is given twice.", "%s が重複しています。"), key)
		default:
			arguments[key] = first
		}
	}
	return json.Marshal(arguments, json.Deterministic(true))
}

// typedValue returns text as JSON if it is written as what the field holds.
func typedValue(text string, field *madoguchi.Field) any {
	value := jsontext.Value(text)
	isList := field.Type == madoguchi.Array && value.Kind() == '['
	isObject := field.Type == madoguchi.Object && value.Kind() == '{'
	if value.IsValid() && (isList || isObject || field.Type == madoguchi.Any) {
		return &value
	}
	return text
}

func printResult(cmd *cobra.Command, result *madoguchi.Result, output string) error {
	saved := false
	for _, content := range result.Content {
		switch {
		case content.Resource != nil && output != "" && !saved:
			saved = true
			if err := os.WriteFile(output, append(content.Resource.Blob, content.Resource.Text...), 0o644); err != nil {
				return err
			}
		case content.Resource != nil:
			cmd.PrintErrf("The result holds the file %s; --output FILE saves it.\n", path.Base(content.Resource.URI))
		case content.Type == "text" && result.Structured == nil:
			fmt.Fprintln(cmd.OutOrStdout(), content.Text)
		}
	}
	if result.Structured != nil {
		if err := printJSON(cmd, result.Structured); err != nil {
			return err
		}
	}
	if output != "" && !saved {
		return fmt.Errorf("the result holds no file, so %s was not written", output)
	}
	return nil
}

// printJSON writes JSON for people and programs alike.
func printJSON(cmd *cobra.Command, value jsontext.Value) error {
	return jsontext.NewEncoder(cmd.OutOrStdout(), jsontext.WithIndent("  ")).WriteValue(value)
}

func (p *program) completeCall(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	a, err := p.open(cmd.Context(), app.Options{Config: p.configPath, Stderr: io.Discard})
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	defer a.Close()
	listing := a.Server().Listing()
	var completions []cobra.Completion
	if len(args) == 0 {
		for _, tool := range listing.Tools {
			completions = append(completions, cobra.CompletionWithDesc(tool.Name, tool.Title))
		}
		return completions, cobra.ShellCompDirectiveNoFileComp
	}
	if tool := listing.Tool(args[0]); tool != nil {
		for _, field := range tool.Fields {
			completions = append(completions, field.Name+"=")
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
