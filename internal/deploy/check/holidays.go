package check

import "time"

// Holidays judges holiday data that is official through a year. The government
// announces each year on February 1 of the year before.
func (r *Report) Holidays(through int, now time.Time) {
	nextAnnouncement := time.Date(through, time.February, 1, 0, 0, 0, 0, now.Location())
	if now.Before(nextAnnouncement) {
		r.Pass("holidays", "are official through %d", "%d 年までの公式の祝日があります", through)
		return
	}
	r.Warn("holidays", "are official only through %d; later years are computed from the law", "公式の祝日は %d 年までです。その先は法律から計算しています", through).
		Fix("Update madoguchi, or download the Cabinet Office's syukujitsu.csv and name it in `holidays:`.",
			"madoguchi を更新するか、内閣府の syukujitsu.csv をダウンロードして `holidays:` に指定してください。")
}
