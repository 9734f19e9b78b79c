package page

import (
	"embed"
	"io/fs"
)

//go:embed live
var liveAssets embed.FS

// LiveFile returns a file of the page that follows a running program: index.html, or one that it names.
func LiveFile(name string) ([]byte, error) {
	if name == "base.css" {
		return fs.ReadFile(assets, "style/base.css")
	}
	return fs.ReadFile(liveAssets, "live/"+name)
}
