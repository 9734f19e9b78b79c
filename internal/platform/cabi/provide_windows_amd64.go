package cabi

import (
	"bytes"
	"crypto/sha256"
	"debug/pe"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Imports returns the symbols that a library takes from others, or none if it cannot be read.
func Imports(path string) (names []string) {
	file, err := pe.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	symbols, _ := file.ImportedSymbols()
	for _, s := range symbols {
		name, _, _ := strings.Cut(s, ":")
		names = append(names, name)
	}
	return names
}

// Provide makes up a library and loads it. One that needs a library of that name then gets
// this, whose functions lead to addresses. Windows loads only from a file, which it then holds; so
// the file has no addresses, is the same for every process, and stays in the user's cache.
func Provide(name, _ string, functions map[string]uint64) error {
	names := slices.Sorted(maps.Keys(functions))
	path, err := cached(name, forwarder(name, names))
	if err != nil {
		return err
	}
	base, err := Open(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for i, function := range names {
		*At[uint64](base + targetsAddress + 8*uint64(i)) = functions[function]
	}
	return nil
}

// cached returns the path of a file with a name and content, which it writes unless it is there.
func cached(name string, content []byte) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(content)
	path := filepath.Join(root, "tenure", fmt.Sprintf("%x", sum[:8]), name)
	isThere := func() bool {
		found, _ := os.ReadFile(path) // nothing, if it cannot be read
		return bytes.Equal(found, content)
	}
	if isThere() {
		return path, nil
	}
	draft := fmt.Sprint(path, ".", os.Getpid())
	defer os.Remove(draft)
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = os.WriteFile(draft, content, 0o600)
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil && isThere() { // another process was first
		err = nil
	}
	return path, err
}

// peHeaderLink is where a library has the offset of its peHeader.
const peHeaderLink = 0x3c

// peHeader is IMAGE_NT_HEADERS64.
type peHeader struct {
	Signature [4]byte
	File      pe.FileHeader
	Optional  pe.OptionalHeader64
}

// exportDirectory is IMAGE_EXPORT_DIRECTORY.
type exportDirectory struct {
	_                                            [3]uint32
	Name, FirstOrdinal, FunctionCount, NameCount uint32
	Functions, Names, Ordinals                   uint32
}

const (
	pageSize       = 4096
	targetsAddress = pageSize
)

// forwarder returns a library whose functions, sorted by name, each jump through a word of its first section.
// Its addresses are its offsets.
func forwarder(name string, functions []string) []byte {
	pages := func(n int) uint32 { return uint32(n+pageSize-1) &^ (pageSize - 1) }
	text := targetsAddress + pages(8*len(functions))
	m := make(image, text)
	var entries, names []uint32
	var ordinals []uint16
	for i, function := range functions {
		const jumpBytes = 6
		entry := uint32(m.add(8, []byte{0xff, 0x25})) // JMP through a word, at a distance from its end
		m.add(1, targetsAddress+8*uint32(i)-entry-jumpBytes)
		entries, names, ordinals = append(entries, entry), append(names, uint32(m.add(1, []byte(function+"\x00")))), append(ordinals, uint16(i))
	}
	n := uint32(len(functions))
	exports := uint32(m.add(4, exportDirectory{
		Name: uint32(m.add(1, []byte(name+"\x00"))), FirstOrdinal: 1, FunctionCount: n, NameCount: n,
		Functions: uint32(m.add(4, entries)), Names: uint32(m.add(4, names)), Ordinals: uint32(m.add(4, ordinals)),
	}))
	relocations := uint32(m.add(4, []uint32{text, 12, 0})) // a block with nothing to do, so that it may be loaded anywhere
	end := uint32(m.add(pageSize, []byte{}))

	header := peHeader{Signature: [4]byte{'P', 'E'}, File: pe.FileHeader{
		Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 2, SizeOfOptionalHeader: uint16(binary.Size(pe.OptionalHeader64{})),
		Characteristics: pe.IMAGE_FILE_EXECUTABLE_IMAGE | pe.IMAGE_FILE_LARGE_ADDRESS_AWARE | pe.IMAGE_FILE_DLL,
	}, Optional: pe.OptionalHeader64{
		Magic: 0x20b, ImageBase: 0x180000000, SectionAlignment: pageSize, FileAlignment: pageSize, SizeOfImage: end, SizeOfHeaders: pageSize,
		MajorOperatingSystemVersion: 6, MajorSubsystemVersion: 6, Subsystem: pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, NumberOfRvaAndSizes: 16,
		DllCharacteristics: pe.IMAGE_DLLCHARACTERISTICS_DYNAMIC_BASE | pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT,
	}}
	header.Optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT] = pe.DataDirectory{VirtualAddress: exports, Size: uint32(binary.Size(exportDirectory{}))}
	header.Optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_BASERELOC] = pe.DataDirectory{VirtualAddress: relocations, Size: 12}
	section := func(name string, start, end, traits uint32) (s pe.SectionHeader32) {
		s = pe.SectionHeader32{VirtualAddress: start, VirtualSize: end - start, PointerToRawData: start, SizeOfRawData: end - start, Characteristics: traits | pe.IMAGE_SCN_MEM_READ}
		copy(s.Name[:], name)
		return s
	}
	copy(m, "MZ")
	head := m[:peHeaderLink]
	head.add(1, uint32(peHeaderLink+4))
	head.add(1, header)
	head.add(1, []pe.SectionHeader32{
		section(".data", targetsAddress, text, pe.IMAGE_SCN_CNT_INITIALIZED_DATA|pe.IMAGE_SCN_MEM_WRITE),
		section(".text", text, end, pe.IMAGE_SCN_CNT_CODE|pe.IMAGE_SCN_MEM_EXECUTE),
	})
	return m
}
