package japan

// choiceLabels returns what a web form shows for each choice of any argument.
func (t *toolset) choiceLabels() map[string]string {
	return map[string]string{
		"add":        t.pick("Add tax to the amount", "税抜の金額から税込を求める"),
		"extract":    t.pick("The amount includes tax", "税込の金額から税抜を求める"),
		"floor":      t.pick("Down", "切り捨て"),
		"round":      t.pick("Half up", "四捨五入"),
		"ceil":       t.pick("Up", "切り上げ"),
		"keep":       t.pick("Keep it", "そのまま"),
		"next":       t.pick("The next business day", "翌営業日にする"),
		"previous":   t.pick("The previous business day", "前営業日にする"),
		"same_day":   t.pick("Same day (Feb 28 to Mar 28)", "同じ日付（2/28 → 3/28）"),
		"civil_code": t.pick("Civil Code (Feb 28 to Mar 31)", "民法の期間計算（2/28 → 3/31）"),
		"standard":   t.pick("Closed on weekends and holidays", "土日祝が休み"),
		"bank":       t.pick("Banks (also Dec 31 to Jan 3)", "銀行（12/31〜1/3 も休み）"),
		"government": t.pick("Government (also Dec 29 to Jan 3)", "官公庁（12/29〜1/3 も休み）"),
	}
}
