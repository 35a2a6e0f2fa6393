package check

// CronIsMissing records that a CGI site does timed work only when somebody visits.
func (r *Report) CronIsMissing() *Finding {
	return r.Warn("cron",
		"has not run in the last two hours, so retries of notifications, erasing and backups wait for the next visitor",
		"この 2 時間、動いていません。通知の再送、個人情報の消去、バックアップは、次のアクセスがあるまで行われません").
		Fix("In your host's control panel, have cron run the program with `work --once --config PATH` every five minutes.",
			"レンタルサーバーの管理画面の cron で、プログラムを `work --once --config 設定ファイルのパス` を付けて 5 分ごとに実行してください。")
}
