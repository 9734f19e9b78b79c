package suite

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
)

func (c *Case) agentJar(classes string) string {
	return filepath.Join(classes, path.Base(c.Name)+".jar")
}

// writeAgentJar writes only a manifest, since the agent's class is on the class path.
func (c *Case) writeAgentJar(classes string) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	manifest, err := archive.Create("META-INF/MANIFEST.MF")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(manifest, "Premain-Class: %s\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\nCan-Set-Native-Method-Prefix: true\n", path.Base(c.Name))
	return errors.Join(err, archive.Close(), os.WriteFile(c.agentJar(classes), packed.Bytes(), 0o666))
}
