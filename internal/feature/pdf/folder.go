package pdf

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// ListTool is the name of the tool that lists the folder.
const ListTool = "list_pdfs"

const (
	saveTool  = "save_pdf"
	maxListed = 200
)

// checkFolderAccess keeps a public tool from handing the owner's files to whoever guesses a name.
func (t *Toolset) checkFolderAccess(ctx context.Context) error {
	if t.folder == "" || t.PublicFolder || ownerOf(ctx) != "" {
		return nil
	}
	return refusal.New(refusal.Invalid,
		"Files in the PDF folder need credentials. Give the file in base64, or by the id of a result.",
		"PDFフォルダのファイルには認証が必要です。ファイルはbase64か、結果のidで指定してください。")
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
		Name: ListTool, Title: t.Language.Pick("List PDFs", "PDFの一覧"),
		Description: "Lists the PDFs in the server's PDF folder and its subfolders. The other PDF tools take these paths.",
	}, func(_ context.Context, in listArguments) (out listResult, err error) {
		out.Files, out.Truncated, err = t.folder.List(in.Contains, maxListed)
		if out.Truncated {
			out.Hint = t.Language.Pick("There are more. Narrow the list with contains.", "ほかにもあります。contains で絞り込んでください。")
		} else if len(out.Files) == 0 {
			out.Hint = t.Language.Pick("The folder holds no such PDF. Without contains, all are listed.", "該当するPDFはありません。contains を省くとすべて表示します。")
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
		Name: saveTool, Title: t.Language.Pick("Save a PDF", "PDFを保存"), Risk: madoguchi.Confirm, Destructive: true,
		Description: "Writes a PDF into the server's PDF folder. The preview says whether that would overwrite a file.",
		Preview: func(ctx context.Context, args madoguchi.Args) (madoguchi.Preview, error) {
			preview, err := t.previewSave(ctx, args.String("file"), args.String("path"))
			return preview, t.shown(err)
		},
	}, t.save)
}

func (t *Toolset) previewSave(ctx context.Context, file, path string) (madoguchi.Preview, error) {
	old, err := t.folder.Existing(path)
	if err != nil {
		return madoguchi.Preview{}, err
	}
	inputs, err := t.read(ctx, file)
	if err != nil {
		return madoguchi.Preview{}, err
	}
	in := inputs[0]
	text := fmt.Sprintf(t.Language.Pick(
		"Save %s (%d bytes) in the PDF folder as %s.\n", "%s（%d バイト）を、PDFフォルダに %s として保存します。\n"), in.Name, len(in.PDF), path)
	if old == nil {
		text += t.Language.Pick("It is a new file.", "新しいファイルです。")
	} else {
		text += fmt.Sprintf(t.Language.Pick(
			"This will overwrite the file of that name (%d bytes, changed %s), and cannot be undone.",
			"同じ名前のファイル（%d バイト、更新 %s）を上書きします。元には戻せません。"), old.Bytes, old.Modified)
	}
	basis := fmt.Sprintf("%x %s", sha256.Sum256(in.PDF), text)
	return madoguchi.Preview{Text: text, Basis: basis, Data: pendingSave{in.PDF, old != nil}}, edit.CheckEnds(in.PDF)
}

func (t *Toolset) save(ctx context.Context, in saveArguments) (saveResult, error) {
	pending, _ := madoguchi.PreviewOf(ctx).Data.(pendingSave)
	err := t.folder.Save(in.Path, pending.pdf)
	return saveResult{"saved", in.Path, len(pending.pdf), pending.overwrites}, err
}
