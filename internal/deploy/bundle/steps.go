package bundle

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Steps tells the owner what to do next. It holds the console's one-time link,
// which is written nowhere.
func (b *Bundle) Steps() string { return b.steps(b.link) }

func (b *Bundle) steps(link string) string {
	l := b.layout
	steps := []string{
		b.language.Sprintf("Upload these folders from %s\ninto the web root (%s), beside WordPress's files if there are any:\n  %s\n"+
			"Use FTP's binary mode, and show hidden files so that every .htaccess goes too.\n"+
			"%s must be a folder that the site does not use for anything else.",
			"%s の中にある次のフォルダを、\nサーバーの公開フォルダ（%s。WordPress のファイルがある場所）にアップロードします。\n  %s\n"+
				"FTP の転送モードは「バイナリ」にします。隠しファイルを表示して、.htaccess も必ず送ってください。\n"+
				"%s が、サイトですでに使っているフォルダ名でないことも確かめてください。",
			b.options.Out, b.webRoot(), strings.Join(b.topFolders(), "   "), l.folder),
		b.language.Sprintf("On the host, set the permissions of %s to 755. Its size must be %d bytes.",
			"サーバー上の %s のパーミッション（属性）を 755 にします。サイズは %d バイトのはずです。", l.program(), b.programSize),
		b.language.Sprintf("Open this address. It should say ok:\n  %[1]s/healthz\nThen test the rest from here:\n  madoguchi smoke %[1]s",
			"次のアドレスをブラウザで開き、ok と出ることを確かめます。\n  %[1]s/healthz\n続けて、このパソコンから全体を検査します。\n  madoguchi smoke %[1]s", l.url()),
		b.language.Sprintf("Add this cron line in the host's control panel. It sends again the notifications that failed.\n"+
			"If your web root is another folder, change the path.\n  %s %s\n"+
			"If the panel asks for a file, as Lolipop's does, give this one, with permissions 755:\n  %s",
			"サーバーの管理画面で cron を登録します。届かなかった通知を送り直すためのものです。\n"+
				"公開フォルダの場所が違うときは、パスを直してください。\n  実行日時: %s（分 時 日 月 曜日）\n  コマンド: %s\n"+
				"ロリポップのようにファイルを指定する画面では、次のファイルのパーミッションを 755 にして指定します。\n  %s",
			b.cronSchedule(), b.cronCommand(), path.Join(l.private(), cronScript)),
	}
	if link != "" {
		steps = append(steps, b.language.Sprintf("Open this link to set the console's password. It works once, for 7 days. Show it to no one.\n  %s",
			"次のリンクを開いて、管理画面のパスワードを決めます。1 回だけ、7 日間有効です。人には見せないでください。\n  %s", link))
	}
	steps = append(steps, b.language.Sprintf("Give assistants this address:\n  %s/mcp", "アシスタントには、次のアドレスを登録します。\n  %s/mcp", l.url()))
	if l.signsIn {
		steps = append(steps, b.language.Sprintf(
			"Invite staff on the console's Staff page. They give their assistants this address:\n  %s/mcp/staff",
			"管理画面の「スタッフ」からスタッフを招待します。スタッフは、次のアドレスをアシスタントに登録します。\n  %s/mcp/staff", l.url()))
	}

	var text strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&text, "%d. %s\n\n", i+1, strings.ReplaceAll(step, "\n", "\n   "))
	}
	text.WriteString(b.language.Sprintf(
		"To change prices or the config, upload the file into %s.\n"+
			"Requests are kept in %s. Upload later bundles over it, and never delete it.\n",
		"価格表や設定を変えるときは、そのファイルを %s にアップロードします。\n"+
			"依頼は %s に保存されます。このフォルダは消さず、次回も上書きでアップロードしてください。\n", l.private(), l.state()))
	for _, note := range b.notes {
		text.WriteString(b.language.Sprintf("\nNote: %s\n", "\n注意: %s\n", note))
	}
	return text.String()
}

func (b *Bundle) topFolders() []string {
	var folders []string
	for _, name := range append([]string{b.layout.folder}, b.layout.forwarded()...) {
		if top, _, _ := strings.Cut(name, "/"); !slices.Contains(folders, top) {
			folders = append(folders, top)
		}
	}
	return folders
}

// webRoot is the usual one, inside the account's home: Sakura's or Xserver's.
func (b *Bundle) webRoot() string {
	if b.options.OS == "freebsd" {
		return "www"
	}
	return path.Join(strings.TrimPrefix(b.layout.host, "www."), "public_html")
}

func (b *Bundle) cronSchedule() string {
	if b.options.OS == "freebsd" {
		return "7 * * * *" // Sakura may remove a line that runs more often
	}
	return "*/10 * * * *"
}

// workCommand runs in the program's folder. It also restores the execute bit,
// which each upload may lose.
const workCommand = "chmod 755 " + programFile + " && ./" + programFile + " work --once --config ."

func (b *Bundle) cronCommand() string {
	return "cd $HOME/" + path.Join(b.webRoot(), b.layout.folder) + " && " + workCommand
}
