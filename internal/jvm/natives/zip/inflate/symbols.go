package inflate

import "encoding/binary"

const (
	errSymbol   CorruptError = "invalid literal/length code"
	errDistance CorruptError = "invalid distance code"
	errTooFar   CorruptError = "invalid distance too far back"
)

// symbols decodes as much as it can quickly, and then one symbol with care.
func (d *Decoder) symbols() bool {
	if d.count < 8 { // more would be bytes of an earlier call, which cannot be given back
		if d.manySymbols(); d.state != atSymbol {
			return true
		}
	}
	e, ok := d.peek(&d.codes.symbols)
	if !ok || e&literal != 0 && d.written == len(d.out) {
		return false
	}
	switch value := e.value() + d.consume(e); {
	case e&literal != 0:
		d.out[d.written] = byte(value)
		d.written++
	case e&endOfBlock != 0:
		d.state = atBlock
	case e&invalid != 0:
		return d.fail(errSymbol)
	default:
		d.length, d.state = value, atDistance
	}
	return true
}

func (d *Decoder) matchDistance() bool {
	e, ok := d.peek(&d.codes.distances)
	if !ok {
		return false
	}
	if d.distance = e.value() + d.consume(e); e&invalid != 0 {
		return d.fail(errDistance)
	}
	d.state = inMatch
	return true
}

func (d *Decoder) match() bool {
	n := min(d.length, len(d.out)-d.written)
	if n == 0 {
		return false
	}
	if d.distance > d.written+d.window.size {
		return d.fail(errTooFar)
	}
	d.window.copyMatch(d.out, d.written, d.written+n, d.distance)
	d.written += n
	if d.length -= n; d.length == 0 {
		d.state = atSymbol
	}
	return true
}

// manySymbols is the tight loop. Each round loads at least 56 bits, and a match
// takes at most 48. It leaves to the steps whatever is not plain.
func (d *Decoder) manySymbols() {
	in, out, t := d.in, d.out, d.codes.tables
	read, written, bits, count := d.read, d.written, d.bits, d.count
	for read+8 <= len(in) && written+2 <= len(out) {
		bits |= binary.LittleEndian.Uint64(in[read:]) << (count & 63)
		read += int(63-count) >> 3
		count |= 56

		e := t.symbols.lookup(bits)
		if e&literal != 0 {
			out[written] = byte(e.value())
			written++
			bits, count = bits>>e.length(), count-e.length()
			if e = t.symbols.lookup(bits); e&literal != 0 {
				out[written] = byte(e.value())
				written++
				bits, count = bits>>e.length(), count-e.length()
			}
			continue
		}
		if e&(endOfBlock|invalid) != 0 {
			break
		}
		bits >>= e.length()
		length := e.value() + int(bits&(1<<e.extra()-1))
		bits, count = bits>>e.extra(), count-e.length()-e.extra()

		if e = t.distances.lookup(bits); e&invalid != 0 {
			d.length, d.state = length, atDistance
			break
		}
		bits >>= e.length()
		distance := e.value() + int(bits&(1<<e.extra()-1))
		bits, count = bits>>e.extra(), count-e.length()-e.extra()

		end := written + length
		if end > len(out) || distance > written+d.window.size {
			d.length, d.distance, d.state = length, distance, inMatch
			break
		}
		// Most matches are short, and two moves that may overlap copy them exactly.
		switch from := written - distance; {
		case from < 0 || distance < length || length > 16:
			d.window.copyMatch(out, written, end, distance)
		case length >= 8:
			*(*[8]byte)(out[written:]) = [8]byte(out[from:])
			*(*[8]byte)(out[end-8:]) = [8]byte(out[end-8-distance:])
		case length >= 4:
			*(*[4]byte)(out[written:]) = [4]byte(out[from:])
			*(*[4]byte)(out[end-4:]) = [4]byte(out[end-4-distance:])
		default:
			*(*[3]byte)(out[written:]) = [3]byte(out[from:])
		}
		written = end
	}
	// Give back the whole bytes that were loaded ahead (invariants 2 and 3).
	d.read, d.written, d.count = read-int(count/8), written, count%8
	d.bits = bits & (1<<d.count - 1)
}
