package cabi

import (
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Imports returns the symbols that a library takes from others, or none if it cannot be read.
func Imports(path string) (names []string) {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	symbols, _ := file.ImportedSymbols()
	for _, s := range symbols {
		names = append(names, s.Name)
	}
	return names
}

// Provide makes up a library in memory and loads it for all to see. One that needs a
// library of that name then gets this, whose functions have a version and lead to addresses.
func Provide(name, version string, functions map[string]uint64) error {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	// It stays open: the loader knows a library by its path, which must not come to mean another.
	if _, err = unix.Write(fd, sharedObject(name, version, functions)); err == nil {
		_, err = open(fmt.Sprint("/proc/self/fd/", fd), purego.RTLD_NOW|purego.RTLD_GLOBAL)
	}
	if err != nil {
		return errors.Join(err, unix.Close(fd))
	}
	return nil
}

// A versionDefinition is an Elf64_Verdef with its one Elf64_Verdaux.
type versionDefinition struct {
	Revision, Flags, Index, Names uint16
	Hash, ToName, ToNext          uint32
	Name, ToNextName              uint32
}

func sharedObject(name, version string, functions map[string]uint64) []byte {
	const (
		pageSize, headerSize, segmentSize, segments = 1 << 16, 64, 56, 4
		ownVersion, definitionSize, toName          = 2, 28, 20
	)
	text := []byte{0}
	intern := func(s string) uint32 {
		text = append(append(text, s...), 0)
		return uint32(len(text) - len(s) - 1)
	}
	m := make(image, headerSize+segments*segmentSize)
	// The hash table has one bucket, whose chain goes from the last symbol to the first.
	symbols, versions, hash := make([]elf.Sym64, 1), make([]uint16, 1), []uint32{1, uint32(len(functions) + 1), uint32(len(functions)), 0}
	for i, function := range slices.Sorted(maps.Keys(functions)) {
		symbols = append(symbols, elf.Sym64{
			Name: intern(function), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: 1,
			Value: m.add(thunkBytes, thunk(functions[function], 0)), Size: thunkBytes,
		})
		versions, hash = append(versions, ownVersion), append(hash, uint32(i))
	}
	ownName := intern(name)
	definitions := []versionDefinition{
		{1, uint16(elf.VER_FLG_BASE), 1, 1, elfHash(name), toName, definitionSize, ownName, 0},
		{1, 0, ownVersion, 1, elfHash(version), toName, 0, intern(version), 0},
	}
	entry := func(tag elf.DynTag, value uint64) elf.Dyn64 { return elf.Dyn64{Tag: int64(tag), Val: value} }
	entries := []elf.Dyn64{
		entry(elf.DT_SONAME, uint64(ownName)), entry(elf.DT_HASH, m.add(8, hash)),
		entry(elf.DT_SYMTAB, m.add(8, symbols)), entry(elf.DT_SYMENT, elf.Sym64Size),
		entry(elf.DT_STRTAB, m.add(8, text)), entry(elf.DT_STRSZ, uint64(len(text))),
		entry(elf.DT_VERSYM, m.add(8, versions)), entry(elf.DT_VERDEF, m.add(8, definitions)), entry(elf.DT_VERDEFNUM, ownVersion), {},
	}
	dynamic := m.add(pageSize, entries) // the loader writes to these
	segment := func(kind elf.ProgType, access elf.ProgFlag, start, end, alignment uint64) elf.Prog64 {
		return elf.Prog64{Type: uint32(kind), Flags: uint32(access), Off: start, Vaddr: start, Filesz: end - start, Memsz: end - start, Align: alignment}
	}
	head, end := m[:0], uint64(len(m))
	head.add(1, elf.Header64{
		Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Type:  uint16(elf.ET_DYN), Machine: uint16(machine), Version: uint32(elf.EV_CURRENT),
		Phoff: headerSize, Ehsize: headerSize, Phentsize: segmentSize, Phnum: segments,
	})
	head.add(1, [segments]elf.Prog64{
		segment(elf.PT_LOAD, elf.PF_R|elf.PF_X, 0, dynamic, pageSize),
		segment(elf.PT_LOAD, elf.PF_R|elf.PF_W, dynamic, end, pageSize),
		segment(elf.PT_DYNAMIC, elf.PF_R|elf.PF_W, dynamic, end, 8),
		segment(elf.PT_GNU_STACK, elf.PF_R|elf.PF_W, 0, 0, 16), // or every stack would be made executable
	})
	return m
}

// elfHash is the hash function of the System V ABI.
func elfHash(name string) (h uint32) {
	for _, c := range []byte(name) {
		h = h<<4 + uint32(c)
		h = (h ^ h>>24&0xf0) & 0x0fffffff
	}
	return h
}
