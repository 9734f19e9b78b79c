package page

import (
	"bytes"
	"embed"
	"io/fs"

	"github.com/tenure/tenure/internal/explain/lang"
)

//go:embed live
var liveAssets embed.FS

// LiveFile returns a file of the page that follows a running program: index.html, or one that it names.
func LiveFile(p lang.Printer, name string) ([]byte, error) {
	switch name {
	case "base.css":
		return fs.ReadFile(assets, "style/base.css")
	case "index.html":
		t, err := newTemplate(p).ParseFS(liveAssets, "live/"+name)
		if err != nil {
			return nil, err
		}
		var out bytes.Buffer
		err = t.ExecuteTemplate(&out, name, p)
		return out.Bytes(), err
	}
	return fs.ReadFile(liveAssets, "live/"+name)
}
