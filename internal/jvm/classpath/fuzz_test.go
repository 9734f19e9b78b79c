package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"strings"
	"testing"
)

// tinyImage holds one resource, /m/A.class, packed with a codec unless that is "".
func tinyImage(codec string, packed []byte, size int) []byte {
	const names = "\x00m\x00A\x00class\x00(L;)V\x00" // at 0, 1, 3, 5 and 11
	le, packedSize := binary.LittleEndian, 0
	if codec != "" {
		header := le.AppendUint64(le.AppendUint64(le.AppendUint32(nil, wrapperMagic), uint64(len(packed))), uint64(size))
		packed = append(append(le.AppendUint32(header, uint32(len(names))), 0, 0, 0, 0, 1), packed...)
		packedSize = len(packed)
	}
	text := names + codec + "\x00"
	location := []byte{
		attributeModule << 3, 1, attributeBase << 3, 3, attributeExtension << 3, 5,
		attributeCompressedSize << 3, byte(packedSize), attributeSize << 3, byte(size), attributeEnd,
	}
	var image []byte
	for _, word := range []int{imageMagic, imageVersion, 0, 1, 1, len(location), len(text), -1, 0} {
		image = le.AppendUint32(image, uint32(word))
	}
	return append(append(append(image, location...), text...), packed...)
}

const tinyClass = "magic+v.\x00\x03\x01\x00\x01A\x01\x00\x08(Lm/A;)Vrest"

func tinyImages(t testing.TB) [][]byte {
	var zipped bytes.Buffer
	w := zlib.NewWriter(&zipped)
	if _, err := w.Write([]byte(tinyClass)); err != nil || w.Close() != nil {
		t.Fatal("cannot compress")
	}
	return [][]byte{
		tinyImage("", []byte(tinyClass), len(tinyClass)),
		tinyImage("zip", zipped.Bytes(), len(tinyClass)),
		tinyImage("compact-cp", []byte("magic+v.\x00\x03\x17\xa3\x19\xc0\x0b\xa5\xa1\x00\x00\x00\x03rest"), len(tinyClass)),
	}
}

func find(data []byte) ([]byte, error) {
	image, err := newImage("tiny", data)
	if err != nil {
		return nil, err
	}
	image.ModuleOf("p")
	content, _, err := image.Find("m", "A.class")
	return content, err
}

func TestCodecs(t *testing.T) {
	for i, data := range tinyImages(t) {
		if got, err := find(data); string(got) != tinyClass {
			t.Errorf("image %d holds %q, %v", i, got, err)
		}
		for n := range data {
			if _, err := find(data[:n]); err == nil {
				t.Errorf("image %d, cut to %d bytes, gives no error", i, n)
			}
		}
	}
	if _, err := find(tinyImage("lzma", nil, 0)); err == nil || !strings.Contains(err.Error(), `"lzma" is not supported`) {
		t.Errorf("unknown codec: %v", err)
	}
}

func FuzzImage(f *testing.F) {
	for _, data := range tinyImages(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if content, err := find(data); err != nil && content != nil {
			t.Errorf("both content and %v", err)
		}
	})
}
