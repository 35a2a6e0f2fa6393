package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// A Case is a call to make, and what it must return.
type Case struct {
	config.Check
	// Example marks a query from a description, which must find something.
	Example bool
}

// Cases lists a config's checks, then more, then the examples of its catalogs and documents.
func Cases(cfg *config.Config, listing *madoguchi.Listing, more []config.Check) []Case {
	var cases []Case
	for _, c := range slices.Concat(cfg.Checks, more) {
		cases = append(cases, Case{Check: c})
	}
	addExamples := func(entry config.Place, tool string, examples []string) {
		if listing.Tool(tool) == nil {
			return
		}
		for i, example := range examples {
			arguments, _ := json.Marshal(map[string]string{"query": example}) // a config's text is valid UTF-8
			cases = append(cases, Case{config.Check{Place: entry.At("examples").Index(i), Tool: tool, Arguments: arguments}, true})
		}
	}
	for _, entry := range cfg.Catalogs {
		addExamples(entry.Place, entry.SearchTool(), entry.Examples)
	}
	for _, entry := range cfg.Documents {
		addExamples(entry.Place, entry.SearchTool(), entry.Examples)
	}
	return cases
}

// Callable reports whether a tool can be tried without a trace. Even a preview
// or a job would be stored.
func Callable(tool *madoguchi.ToolInfo) bool {
	return tool.Risk == madoguchi.Read && !tool.Long && !tool.SometimesLong
}

// A Caller calls a tool that is [Callable]. It returns the tool's own refusal as a
// *madoguchi.Error, and a [Skip] if it will not call.
type Caller func(ctx context.Context, tool string, arguments jsontext.Value) (jsontext.Value, error)

// Skip is a reason for not making a call.
type Skip string

func (s Skip) Error() string { return string(s) }

// Run makes each call, and records whether it returned what it must.
func (r *Report) Run(ctx context.Context, cases []Case, listing *madoguchi.Listing, call Caller) {
	for _, c := range cases {
		if c.Tool == "" || ctx.Err() != nil {
			continue
		}
		tool := listing.Tool(c.Tool)
		switch {
		case tool == nil:
			r.Fail(c.subject(), "there is no such tool", "そのツールはありません").
				Because(c.At("tool").Unknown("tool", "ツール", c.Tool, listing.ToolNames()))
		case !Callable(tool):
			r.notCalled(c)
		default:
			result, err := call(ctx, c.Tool, jsontext.Value(c.Arguments))
			r.judge(c, result, err)
		}
	}
}

func (r *Report) notCalled(c Case) {
	status := Warning
	expectsSomething := c.looksAtMatches() || c.Expect != nil || c.Fails
	if c.Prompt != "" && !expectsSomething {
		status = OK // it is there only for ChatGPT's review
	}
	f := r.Add(status, c.subject(), "not called, since the tool writes or may run as a job", "書き込みかジョブを伴うツールなので、呼び出していません")
	if status == Warning {
		f.Fix("Try it with `madoguchi call`, and remove this check.", "`madoguchi call` で試し、このチェックは削除してください。")
	}
}

func (r *Report) judge(c Case, result jsontext.Value, err error) {
	refusal, refused := errors.AsType[*madoguchi.Error](err)
	skip, skipped := errors.AsType[Skip](err)
	switch {
	case skipped:
		r.Warn(c.subject(), "not checked: %s", "確認していません: %s", skip)
	case refused && c.Fails && refusesInput(refusal), refused && c.FindsNothing && refusal.Code == madoguchi.NotFound:
		r.Pass(c.subject(), "is refused", "期待どおり拒否されます")
	case refused && refusal.Cause != nil:
		r.Fail(c.subject(), "the call failed", "呼び出しに失敗しました").Because(c.Wrap(fmt.Errorf("%w\n%w", err, refusal.Cause)))
	case err != nil:
		r.Fail(c.subject(), "the call failed", "呼び出しに失敗しました").Because(c.Wrap(err))
	case c.Fails:
		r.Fail(c.subject(), "is not refused", "拒否されませんでした").Because(c.Wrap(errors.New(Clip(string(result), maxShown))))
	default:
		r.judgeResult(c, result)
	}
}

// refusesInput tells a refusal from a fault, which no check may expect.
func refusesInput(refusal *madoguchi.Error) bool {
	return slices.Contains([]madoguchi.Code{madoguchi.Invalid, madoguchi.NotFound, madoguchi.Conflict, madoguchi.Forbidden}, refusal.Code)
}

func (r *Report) judgeResult(c Case, result jsontext.Value) {
	before := len(r.Findings)
	found, isList := matchesOf(result)
	if c.looksAtMatches() && !isList {
		r.Fail(c.subject(), "the result holds no matches or rows", "結果に一覧（matches、rows）がありません").
			Because(c.Wrap(errors.New(Clip(string(result), maxShown)))).Fix("Use `expect:` with this tool.", "このツールには `expect:` を使ってください。")
	} else {
		r.judgeMatches(c, found)
	}
	if c.Expect != nil {
		if d := differ("", jsontext.Value(c.Expect), result); d != nil {
			r.Fail(c.subject(), "the result is not as expected", "結果が期待と違います").
				Because(c.At("expect").Errorf("%s is %s, not %s", "%s は %s です（期待: %s）", d.path, Clip(d.got, maxShown), Clip(d.want, maxShown))).
				Fix("Correct the data, or update the check if the change was meant.", "データを直すか、意図した変更であればチェックを更新してください。")
		}
	}
	if tokens := 2 * estimateTokens(result); tokens > maxResultTokens { // it is sent as data and again as text
		r.Warn(c.subject(), "the result is about %d tokens; Claude Code takes %d", "結果が約 %d トークンあります（Claude Code の上限は %d）", tokens, maxResultTokens).
			Fix("Return fewer rows or columns.", "返す行や列を減らしてください。")
	}
	switch {
	case len(r.Findings) > before:
	case len(found) > 0 && (c.Example || c.Finds != nil):
		r.Pass(c.subject(), "finds %s", "%s が見つかります", describe(found, 3))
	case c.FindsNothing:
		r.Pass(c.subject(), "finds nothing", "期待どおり該当なしです")
	default:
		r.Pass(c.subject(), "as expected", "期待どおりです")
	}
}

func (r *Report) judgeMatches(c Case, found []match) {
	fail := func(en, ja string, args ...any) *Finding {
		f := r.Fail(c.subject(), en, ja, args...)
		if len(found) == 0 {
			return f.Because(c.Errorf("nothing matched", "該当なしでした"))
		}
		return f.Because(c.Errorf("the matches are %s", "該当したのは %s です", describe(found, 10)))
	}
	missing := slices.DeleteFunc(slices.Clone(c.Finds), func(name string) bool { return has(found, name) })
	unwanted := slices.DeleteFunc(slices.Clone(c.Lacks), func(name string) bool { return !has(found, name) })
	if len(missing) > 0 {
		fail("does not find %s", "%s が見つかりません", strings.Join(missing, ", ")).
			Fix("Write the name as the table has it, or add an alias for the query's word.", "名前を表のとおりに書くか、検索語を別名（aliases）に追加してください。")
	}
	if c.FindsNothing && len(found) > 0 {
		unwanted = []string{describe(found, 3)}
	}
	if len(unwanted) > 0 {
		fail("wrongly finds %s", "該当しないはずの %s が見つかります", strings.Join(unwanted, ", ")).
			Fix("`madoguchi call --explain` says why it matches.", "該当する理由は `madoguchi call --explain` で確認できます。")
	}
	if c.Example && len(found) == 0 {
		fail("this example in the description finds nothing", "説明文に載せる例ですが、何も見つかりません").
			Fix("Change the example, or add an alias.", "例を変えるか、別名（aliases）を追加してください。")
	}
}

// maxShown is the most characters of a value that a finding quotes.
const maxShown = 300

func (c *Case) looksAtMatches() bool {
	return c.Example || c.FindsNothing || c.Finds != nil || c.Lacks != nil
}

func (c *Case) subject() string {
	what := c.Query()
	if what == "" {
		what = string(c.Arguments)
	}
	return strings.TrimSpace(c.Tool + " " + Clip(what, 80))
}
