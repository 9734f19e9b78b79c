package inet

import (
	"encoding/binary"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// The levels of options, which are the protocols' numbers.
const level4, level6 = 0, 41

// A Toggle is a pair of options, of which the second undoes the first.
type Toggle [2]int

// Multicast is a system's options for groups.
type Multicast struct {
	Join4, JoinSource4, Block4 Toggle
	Join6, JoinSource6, Block6 Toggle
	Interface4, Interface6     int
	Family6                    uint16
	SourceFirst                bool // ip_mreq_source has the source before the interface

	// Set returns 0, or the status Unavailable if the option is optional and the system lacks it.
	Set func(t *native.Thread, socket native.Handle, level, name int, value []byte, optional bool) (int32, error)
	Get func(t *native.Thread, socket native.Handle, level, name int) (int32, error)
}

// Natives returns those of sun.nio.ch.Net for groups.
func (m *Multicast) Natives() native.Set {
	const descriptor = "Ljava/io/FileDescriptor;"
	setInterface := func(level, name int, order binary.AppendByteOrder) func(*native.Thread, native.Handle, int32) error {
		return func(t *native.Thread, socket native.Handle, via int32) error {
			_, err := m.Set(t, socket, level, name, order.AppendUint32(nil, uint32(via)), false)
			return err
		}
	}
	return native.Class("sun/nio/ch/Net",
		native.Func5("joinOrDrop4(Z"+descriptor+"III)I", m.request4(m.JoinSource4)),
		native.Func5("blockOrUnblock4(Z"+descriptor+"III)I", m.request4(m.Block4)),
		native.Func5("joinOrDrop6(Z"+descriptor+"[BI[B)I", m.request6(m.JoinSource6)),
		native.Func5("blockOrUnblock6(Z"+descriptor+"[BI[B)I", m.request6(m.Block6)),
		native.Proc2("setInterface4("+descriptor+"I)V", setInterface(level4, m.Interface4, binary.BigEndian)),
		native.Proc2("setInterface6("+descriptor+"I)V", setInterface(level6, m.Interface6, binary.NativeEndian)),
		native.Func1("getInterface4("+descriptor+")I", func(t *native.Thread, socket native.Handle) (int32, error) {
			ip, err := m.Get(t, socket, level4, m.Interface4)
			return int32(binary.BigEndian.Uint32(binary.NativeEndian.AppendUint32(nil, uint32(ip)))), err
		}),
		native.Func1("getInterface6("+descriptor+")I", func(t *native.Thread, socket native.Handle) (int32, error) {
			return m.Get(t, socket, level6, m.Interface6)
		}),
	)
}

func (m *Multicast) toggle(t *native.Thread, socket native.Handle, level int, g Toggle, on bool, request []byte) (int32, error) {
	if on {
		return m.Set(t, socket, level, g[0], request, true)
	}
	return m.Set(t, socket, level, g[1], request, false)
}

// request4 makes a native that passes an ip_mreq_source, or joins with an ip_mreq if there is no source.
func (m *Multicast) request4(withSource Toggle) func(*native.Thread, bool, native.Handle, int32, int32, int32) (int32, error) {
	return func(t *native.Thread, on bool, socket native.Handle, group, via, source int32) (int32, error) {
		g, fields := withSource, []int32{group, via, source}
		if source == 0 {
			g, fields = m.Join4, fields[:2]
		} else if m.SourceFirst {
			fields = []int32{group, source, via}
		}
		var request []byte
		for _, ip := range fields {
			request = binary.BigEndian.AppendUint32(request, uint32(ip))
		}
		return m.toggle(t, socket, level4, g, on, request)
	}
}

// request6 makes a native that passes a group_source_req, or joins with an ipv6_mreq if there is no source.
func (m *Multicast) request6(withSource Toggle) func(*native.Thread, bool, native.Handle, native.Handle, int32, native.Handle) (int32, error) {
	return func(t *native.Thread, on bool, socket, group native.Handle, via int32, source native.Handle) (int32, error) {
		if source == native.Null {
			return m.toggle(t, socket, level6, m.Join6, on, binary.NativeEndian.AppendUint32(vm.CopyOut[byte](t, group), uint32(via)))
		}
		const storage = 128 // the size of sockaddr_storage
		request := append(binary.NativeEndian.AppendUint32(nil, uint32(via)), 0, 0, 0, 0)
		for _, ip := range []native.Handle{group, source} {
			var sa [storage]byte
			binary.NativeEndian.PutUint16(sa[:], m.Family6)
			copy(sa[ip6Offset:], vm.CopyOut[byte](t, ip))
			request = append(request, sa[:]...)
		}
		return m.toggle(t, socket, level6, withSource, on, request)
	}
}
