package check

// CronIsMissing records that a CGI site does timed work only when somebody visits.
func (r *Report) CronIsMissing() *Finding {
	return r.Warn("cron",
		"has not run in the last two hours, so retries of notifications, erasing and backups wait for the next visitor",
		"この 2 時間、動いていません。通知の再送、個人情報の消去、バックアップは、次のアクセスがあるまで行われません").
		Fix("In your host's control panel, add the line in the bundle's cron.txt, which runs `work --once`. If you just have, wait for its first run.",
			"レンタルサーバーの管理画面の cron に、bundle の cron.txt の内容（`work --once`）を登録してください。登録した直後であれば、最初の実行までお待ちください。")
}
