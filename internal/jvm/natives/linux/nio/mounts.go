//go:build linux

package nio

import (
	"os"
	"strings"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

var mounts = native.Class(linuxNatives,
	native.Nothing("init()V"),
	native.Func2("setmntent0(JJ)J", openMounts),
	native.Func4("getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I", nextMount),
	native.Proc1("endmntent(J)V", func(t *native.Thread, id int64) error {
		closeStream[mountTable](t, id)
		return nil
	}),
)

var mountLines = native.Class(unixNatives,
	native.Func1("getlinelen(J)I", func(t *native.Thread, id int64) (int32, error) {
		table, err := findStream[mountTable](t, id)
		if err != nil {
			return 0, err
		}
		if line := table.line(); line != "" {
			return int32(len(line)), nil
		}
		return -1, nil
	}),
	native.Proc1("rewind(J)V", func(t *native.Thread, id int64) error {
		table, err := findStream[mountTable](t, id)
		if err == nil {
			table.rest = table.text
		}
		return err
	}),
)

// A mountTable is a file in the form of fstab(5), read whole.
type mountTable struct{ text, rest string }

// line returns the next line with its newline, or "" at the end.
func (m *mountTable) line() string {
	for line := range strings.Lines(m.rest) {
		m.rest = m.rest[len(line):]
		return line
	}
	return ""
}

// entry returns the next device, directory, type and options.
func (m *mountTable) entry() (fields [4]string, ok bool) {
	for line := m.line(); line != ""; line = m.line() {
		words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`)
		for i := range copy(fields[:], words) {
			fields[i] = unescape.Replace(fields[i])
		}
		return fields, true
	}
	return fields, false
}

func openMounts(t *native.Thread, path, _ int64) (int64, error) {
	content, err := posix.Get(t, func() ([]byte, error) { return os.ReadFile(posix.CString(path)) })
	if err != nil {
		return 0, unixException(t, err)
	}
	text := string(content)
	return openStream(t, &mountTable{text, text}), nil
}

func nextMount(t *native.Thread, id int64, into native.Handle, _ int64, _ int32) (int32, error) {
	table, err := findStream[mountTable](t, id)
	if err != nil {
		return 0, err
	}
	fields, ok := table.entry()
	if !ok {
		return -1, nil
	}
	for i, field := range []*library.Field{library.MountName, library.MountDirectory, library.MountType, library.MountOptions} {
		value, err := native.NewBytes(t, fields[i])
		if err != nil {
			return 0, err
		}
		t.SetField(into, field, value.Value())
	}
	return 0, nil
}
