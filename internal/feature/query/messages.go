package query

import (
	"cmp"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
)

// unchanged is for a write that matched no row.
func (q *Query) unchanged() string {
	if q.entry.NoMatch != "" {
		return q.language.Sprintf("%s Nothing was changed.", "%s 何も変更していません。", q.entry.NoMatch)
	}
	return q.language.Pick("No row matched, so nothing was changed.", "該当する行がないため、何も変更していません。")
}

func (q *Query) writeHint(found *database.Result) string {
	if found.Cut == database.Whole {
		return ""
	}
	return q.language.Pick("The change is complete, but not all of its rows are shown.", "変更は完了しました。行は一部だけを表示しています。")
}

// readHint says in words why a result is empty or cut, or is "".
func (q *Query) readHint(found *database.Result, offset, next int) string {
	shown, isCut := len(found.Rows), found.Cut != database.Whole
	switch {
	case shown == 0 && isCut:
		return q.language.Pick("Rows matched, but the first alone is over this tool's size limit. The owner can raise max_size.",
			"該当する行はありますが、最初の 1 行だけで大きさの上限を超えます。管理者が max_size で上限を変更できます。")
	case shown == 0 && found.Total > 0:
		return q.language.Sprintf("offset is past the last of the %d rows.", "offset が全 %d 行を超えています。", found.Total)
	case shown == 0:
		return cmp.Or(q.entry.NoMatch,
			q.language.Pick("No row matched. Check the arguments, or widen them.", "該当する行はありません。条件を確かめるか、広げてください。"))
	case !isCut:
		return ""
	}
	part := q.language.Sprintf("Only the first %d rows are shown", "最初の %d 行だけを表示しています", shown)
	if offset > 0 {
		part = q.language.Sprintf("Only rows %d to %d are shown", "%d 行目から %d 行目だけを表示しています", offset+1, offset+shown)
	}
	total := q.language.Pick("; there are more, which were not counted. ", "。続きの件数は数えていません。")
	if found.Total > 0 {
		total = q.language.Sprintf("; there are %d in all. ", "。全部で %d 行あります。", found.Total)
	}
	if next > 0 {
		return part + total + q.language.Sprintf("To read on, call again with offset %d.", "続きは offset を %d にして呼び出してください。", next)
	}
	return part + total + q.language.Pick("Narrow the arguments to see others.", "続きは条件を絞ってお調べください。")
}

// refusal never uses the code TimedOut, which would tell the core that a write
// may have happened.
func (q *Query) refusal(reason database.Reason) *madoguchi.Error {
	code, text := q.explain(reason)
	if q.writes && code != madoguchi.OutcomeUnknown {
		text = bilingual.Sprintf("%s Nothing was changed.", "%s何も変更していません。", text)
	}
	return madoguchi.Errorf(code, "%s", text.In(q.language))
}

func (q *Query) explain(reason database.Reason) (madoguchi.Code, bilingual.Text) {
	switch reason {
	case database.Unavailable:
		return madoguchi.Unavailable, bilingual.Sprintf("The database is not available. Try again later.",
			"データベースを利用できません。しばらくしてからお試しください。")
	case database.TimedOut:
		return madoguchi.Unavailable, bilingual.Sprintf(
			"The database did not finish within the time limit. Narrow the arguments, or try again later.",
			"制限時間内に終わりませんでした。条件を絞るか、しばらくしてからお試しください。")
	case database.BadValue:
		return madoguchi.Invalid, bilingual.Sprintf(
			"A value does not fit the database's type or length. Check the arguments.",
			"値がデータベースの型や長さに合いません。引数を確かめてください。")
	case database.Constraint:
		return madoguchi.Conflict, bilingual.Sprintf(
			"The database refused this: it would duplicate a record, refer to a missing one, or break another rule.",
			"重複や、存在しないデータへの参照など、データベースの規則に反するため受け付けられません。")
	case database.TooManyRows:
		return madoguchi.Conflict, bilingual.Sprintf(
			"This would change more rows than the %d allowed, so it was rolled back. Narrow the arguments.",
			"変更される行が上限の %d 行を超えるため、取り消しました。条件を絞ってください。", q.entry.MaxAffected)
	case database.NotReadOnly:
		return madoguchi.Forbidden, bilingual.Sprintf(
			"This tool is read-only, and the database refused its attempt to write. Tell the owner.",
			"このツールは読み取り専用のため、データベースが書き込みを拒否しました。管理者にお知らせください。")
	case database.OutcomeUnknown:
		return madoguchi.OutcomeUnknown, bilingual.Sprintf(
			"The outcome is unknown: the change may have been made. Check before trying again.",
			"結果は不明です。変更された可能性があります。やり直す前に確かめてください。")
	}
	return madoguchi.Unavailable, bilingual.Sprintf(
		"This tool's statement failed. The cause is in the server's log; tell the owner.",
		"このツールの SQL を実行できませんでした。原因はサーバーのログにあります。管理者にお知らせください。")
}
