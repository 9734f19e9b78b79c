package bundle

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/classpath"
	"github.com/tenure/tenure/internal/outfile"
	"github.com/tenure/tenure/internal/platform/files"
)

const (
	// mark is the archive's comment, and so the last bytes of an executable.
	mark = "a bundle of Tenure's, format 1"
	// argumentsFile has the words for java that come before the user's, with zeros between.
	argumentsFile = "tenure-arguments"
)

// WriteExecutable makes a program that runs the first jar of the class path, as
// java -jar with the given options would. Runtime is Tenure's own executable.
func WriteExecutable(ctx context.Context, name, runtime string, javaOptions []string, o Options) (modules []string, _ error) {
	jar := o.ClassPath[0]
	if manifest, err := classpath.ReadManifest(jar); err != nil {
		return nil, err
	} else if manifest.Get("Main-Class") == "" {
		return nil, fmt.Errorf("the manifest of %s names no Main-Class", jar)
	}
	if i := slices.IndexFunc(javaOptions, func(word string) bool { return !strings.HasPrefix(word, "-") }); i >= 0 {
		return nil, fmt.Errorf("%q is no option of java's; write one with a value as --name=value", javaOptions[i])
	}
	output := outfile.Output{Option: "--exe", Name: name, Kind: outfile.Kind{Name: "an executable of tenure bundle", Recognises: endsInMark}}
	if err := outfile.Check([]outfile.Output{output}, []outfile.Use{{Role: "the jar", Name: jar}}); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tenure-bundle-")
	if err != nil {
		return nil, err
	}
	defer files.RemoveAll(scratch)
	home := filepath.Join(scratch, "home")
	if modules, err = Write(ctx, home, o); err != nil {
		return nil, err
	}
	// The counters for jstat would be a file.
	arguments := slices.Concat([]string{"-XX:-UsePerfData"}, javaOptions, []string{"-jar", files.Mounted(path.Join(appFolder, filepath.Base(jar)))})
	if err := os.WriteFile(filepath.Join(home, argumentsFile), []byte(strings.Join(arguments, "\x00")), 0o666); err != nil {
		return nil, err
	}
	if err := output.Write(func(w io.Writer) error { return join(w, runtime, os.DirFS(home)) }); err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return modules, err
	}
	return modules, os.Chmod(name, info.Mode()|info.Mode()&0o444>>2)
}

func endsInMark(content io.Reader) bool {
	if file, ok := content.(io.Seeker); ok {
		if _, err := file.Seek(-int64(len(mark)), io.SeekEnd); err != nil {
			return false
		}
	}
	rest, _ := io.ReadAll(content) // what cannot be read has none
	return bytes.HasSuffix(rest, []byte(mark))
}

// join stores each file as it is, so that it can be read in place.
func join(w io.Writer, runtime string, home fs.FS) error {
	program, err := os.Open(runtime)
	if err != nil {
		return err
	}
	defer program.Close()
	offset, err := io.Copy(w, program)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	archive.SetOffset(offset)
	err = fs.WalkDir(home, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(home, name)
		if err != nil {
			return err
		}
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = member.Write(data)
		}
		return err
	})
	return errors.Join(err, archive.SetComment(mark), archive.Close())
}

// Own returns the bundle in this program's executable, or nil, and the words for java that go with it.
func Own() (home fs.FS, arguments []string, _ error) {
	name, err := os.Executable()
	if err != nil {
		return nil, nil, nil // a program that cannot read itself is taken to have none
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, nil
	} else if !endsInMark(file) {
		return nil, nil, file.Close()
	}
	size, _ := file.Seek(0, io.SeekCurrent) // a wrong one is no archive
	archive, err := zip.NewReader(file, size)
	var words []byte
	if err == nil {
		words, err = fs.ReadFile(archive, argumentsFile)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the bundle in %s is damaged: %w", name, err)
	}
	return inPlace{archive, file}, strings.Split(string(words), "\x00"), nil
}

// inPlace is an archive whose stored files can be read at any offset.
type inPlace struct {
	archive *zip.Reader
	whole   io.ReaderAt
}

type storedFile struct {
	fs.File
	io.ReaderAt
}

func (a inPlace) Open(name string) (fs.File, error) {
	file, err := a.archive.Open(name)
	i := slices.IndexFunc(a.archive.File, func(f *zip.File) bool { return f.Name == name && f.Method == zip.Store })
	if err != nil || i < 0 {
		return file, err
	}
	offset, err := a.archive.File[i].DataOffset()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return storedFile{file, io.NewSectionReader(a.whole, offset, int64(a.archive.File[i].UncompressedSize64))}, nil
}
