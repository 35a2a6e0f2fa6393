package japan

// choiceLabels returns what a web form shows for each choice of any argument.
func (t *toolset) choiceLabels() map[string]string {
	return map[string]string{
		"add":        t.Language.Pick("Add tax to the amount", "税抜の金額から税込を求める"),
		"extract":    t.Language.Pick("The amount includes tax", "税込の金額から税抜を求める"),
		"floor":      t.Language.Pick("Down", "切り捨て"),
		"round":      t.Language.Pick("Half up", "四捨五入"),
		"ceil":       t.Language.Pick("Up", "切り上げ"),
		"keep":       t.Language.Pick("Keep it", "そのまま"),
		"next":       t.Language.Pick("The next business day", "翌営業日にする"),
		"previous":   t.Language.Pick("The previous business day", "前営業日にする"),
		"same_day":   t.Language.Pick("Same day (Feb 28 to Mar 28)", "同じ日付（2/28 → 3/28）"),
		"civil_code": t.Language.Pick("Civil Code (Feb 28 to Mar 31)", "民法の期間計算（2/28 → 3/31）"),
		"standard":   t.Language.Pick("Closed on weekends and holidays", "土日祝が休み"),
		"bank":       t.Language.Pick("Banks (also Dec 31 to Jan 3)", "銀行（12/31〜1/3 も休み）"),
		"government": t.Language.Pick("Government (also Dec 29 to Jan 3)", "官公庁（12/29〜1/3 も休み）"),
	}
}
