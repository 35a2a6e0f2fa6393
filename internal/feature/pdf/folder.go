package pdf

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

const (
	listTool  = "list_pdfs"
	saveTool  = "save_pdf"
	maxListed = 200
)

// readableFolder is the only way to the folder's files. They are for whoever may
// use list_pdfs, so that another tool hands none to a caller who guesses a name.
func (t *Toolset) readableFolder(ctx context.Context) files.Folder {
	folder := t.writableFolder(ctx)
	folder.Denied = t.folderGuard.Check(ctx) != nil
	return folder
}

// writableFolder closes what another entry of the config keeps from the caller.
func (t *Toolset) writableFolder(ctx context.Context) files.Folder {
	folder := files.Folder{Dir: string(t.config.Folder)}
	if folder.Dir == "" {
		return folder
	}
	for _, path := range config.GuardedWithin(t.guardedPaths(), folder.Dir) {
		if guard := (madoguchi.Guard{Access: path.Access}); !path.IsPDFFolder && guard.Check(ctx) != nil {
			folder.Closed = append(folder.Closed, path.Path)
		}
	}
	return folder
}

type listArguments struct {
	Contains string `json:"contains,omitempty" max:"200" jsonschema:"List only the paths that contain this text."`
}

type listResult struct {
	Files     []files.Entry `json:"files"`
	Truncated bool          `json:"truncated"`
	Hint      string        `json:"hint,omitempty"`
}

func (t *Toolset) addList(s *madoguchi.Server) error {
	return add(t, s, madoguchi.Tool{
		Name: listTool, Title: t.language.Pick("List PDFs", "PDFの一覧"),
		Description: "Lists the PDFs in the server's PDF folder and its subfolders. The other PDF tools take these paths.",
	}, func(ctx context.Context, in listArguments) (out listResult, err error) {
		out.Files, out.Truncated, err = t.readableFolder(ctx).List(in.Contains, maxListed)
		if out.Truncated {
			out.Hint = t.language.Pick("There are more. Narrow the list with contains.", "ほかにもあります。contains で絞り込んでください。")
		} else if len(out.Files) == 0 {
			out.Hint = t.language.Pick("The folder holds no such PDF. Without contains, all are listed.", "該当するPDFはありません。contains を省くとすべて表示します。")
		}
		return out, err
	})
}

type saveArguments struct {
	FileArgument
	Path string `json:"path" min:"1" max:"240" jsonschema:"Where to save it in the PDF folder, such as 2027/見積書.pdf."`
}

type saveResult struct {
	Status      string `json:"status" enum:"saved"`
	Path        string `json:"path"`
	Bytes       int    `json:"bytes"`
	Overwritten bool   `json:"overwritten"`
}

// pendingSave is what a preview showed.
type pendingSave struct {
	pdf        []byte
	overwrites bool
}

func (t *Toolset) addSave(s *madoguchi.Server) error {
	return add(t, s, madoguchi.Tool{
		Name: saveTool, Title: t.language.Pick("Save a PDF", "PDFを保存"), Risk: madoguchi.Confirm, Destructive: true,
		Description: "Writes a PDF into the server's PDF folder. The preview says whether that would overwrite a file.",
		Preview: func(ctx context.Context, args madoguchi.Args) (madoguchi.Preview, error) {
			preview, err := t.previewSave(ctx, args.String("file"), args.String("path"))
			return preview, t.shown(err)
		},
	}, t.save)
}

func (t *Toolset) previewSave(ctx context.Context, file, path string) (madoguchi.Preview, error) {
	old, err := t.writableFolder(ctx).Existing(path)
	if err != nil {
		return madoguchi.Preview{}, err
	}
	if old != nil && t.folderGuard.Check(ctx) != nil { // who may not read a file may not replace it
		return madoguchi.Preview{}, refusal.New(refusal.Invalid,
			"That path cannot be used. Choose another.", "そのパスは使えません。別のパスを指定してください。")
	}
	inputs, err := t.read(ctx, file)
	if err != nil {
		return madoguchi.Preview{}, err
	}
	in := inputs[0]
	text := t.language.Sprintf(
		"Save %s (%d bytes) in the PDF folder as %s.\n", "%s（%d バイト）を、PDFフォルダに %s として保存します。\n", in.Name, len(in.PDF), path)
	if old == nil {
		text += t.language.Pick("It is a new file.", "新しいファイルです。")
	} else {
		text += t.language.Sprintf(
			"This will overwrite the file of that name (%d bytes, changed %s), and cannot be undone.",
			"同じ名前のファイル（%d バイト、更新 %s）を上書きします。元には戻せません。", old.Bytes, old.Modified)
	}
	basis := fmt.Sprintf("%x %s", sha256.Sum256(in.PDF), text)
	return madoguchi.Preview{Text: text, Basis: basis, Data: pendingSave{in.PDF, old != nil}}, edit.CheckEnds(in.PDF)
}

func (t *Toolset) save(ctx context.Context, in saveArguments) (saveResult, error) {
	pending, _ := madoguchi.PreviewOf(ctx).Data.(pendingSave)
	err := t.writableFolder(ctx).Save(in.Path, pending.pdf)
	return saveResult{"saved", in.Path, len(pending.pdf), pending.overwrites}, err
}
