package pages

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

const (
	// fileFormat marks an argument that takes a PDF in base64, or a list of them.
	fileFormat = "pdf"
	// uploadPrefix and an argument's name hold its files, apart from what was typed for it.
	uploadPrefix = ":file:"

	// A stranger may send as much as to any other endpoint.
	maxStaffUpload = 32 << 20
	maxParts       = 1000
	uploadTimeout  = 5 * time.Minute // for a large file on a phone's connection
)

func takesFiles(f madoguchi.Field) bool { return f.Format == fileFormat }

// readMultipart gives each file as base64. It keeps them in memory, since a shared
// host's temporary folder is everybody's.
func (v *Visit) readMultipart() (url.Values, error) {
	if v.uploadLimit == maxStaffUpload {
		_ = http.NewResponseController(v.W).SetReadDeadline(time.Now().Add(uploadTimeout)) // CGI has no deadline
	}
	v.R.Body = http.MaxBytesReader(v.W, v.R.Body, v.uploadLimit)
	parts, err := v.R.MultipartReader()
	if err != nil {
		return nil, err
	}
	values := url.Values{}
	for range maxParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
			return values, nil
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		switch name := part.FormName(); {
		case part.FileName() != "":
			values.Add(name, base64.StdEncoding.EncodeToString(content))
		case len(content) > 0 || !strings.HasPrefix(name, uploadPrefix): // an unused file box is sent too
			values.Add(name, string(content))
		}
	}
	return nil, errors.New("too many parts")
}

// offerFiles makes c a box for files from the device, beside the one for their names.
func (r formReader) offerFiles(c *Control) {
	c.Kind, c.Help, c.Uploads = "file", "", r.values[uploadPrefix+c.Name]
	c.Required = false // a browser would insist on both boxes
	c.Several = c.field.Type == madoguchi.Array
}

// appendFiles writes the files from the device, and then those that were named.
func (c *Control) appendFiles(out []byte) []byte {
	if !c.Several {
		return appendText(out, c.Uploads[0])
	}
	out = append(out, '[')
	named := strings.FieldsFunc(c.Value, func(r rune) bool { return r == '\n' })
	for _, file := range slices.Concat(c.Uploads, named) {
		out = appendText(out, file)
	}
	return append(out, ']')
}
