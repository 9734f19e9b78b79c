package inflate

// codes are the Huffman codes of the current block, and what has been read of
// their description.
type codes struct {
	*tables
	dynamic tables // its distances decode the description, until that has been read

	symbolCount, distanceCount, lengthCount int
	have                                    int
	lengths                                 [maxSymbols + maxDistances]uint8
}

// lengthOrder is the order in which a block lists the code of its description.
const lengthOrder = "\x10\x11\x12\x00\x08\x07\x09\x06\x0a\x05\x0b\x04\x0c\x03\x0d\x02\x0e\x01\x0f"

func (d *Decoder) codeCounts() bool {
	if !d.need(14) {
		return false
	}
	c := &d.codes
	c.symbolCount, c.distanceCount, c.lengthCount = 257+d.take(5), 1+d.take(5), 4+d.take(4)
	if c.symbolCount > maxSymbols || c.distanceCount > maxDistances {
		return d.fail("too many length or distance symbols")
	}
	clear(c.lengths[:len(lengthOrder)])
	c.have, d.state = 0, atLengthCode
	return true
}

func (d *Decoder) lengthCode() bool {
	c := &d.codes
	for ; c.have < c.lengthCount; c.have++ {
		if !d.need(3) {
			return false
		}
		c.lengths[lengthOrder[c.have]] = uint8(d.take(3))
	}
	if !c.dynamic.distances.build(c.lengths[:len(lengthOrder)], codeLengthMeaning, false) {
		return d.fail("invalid code lengths set")
	}
	c.have, d.state = 0, atCodeLengths
	return true
}

func (d *Decoder) codeLengths() bool {
	c := &d.codes
	lengths := c.lengths[:c.symbolCount+c.distanceCount]
	for c.have < len(lengths) {
		e, ok := d.peek(&c.dynamic.distances)
		if !ok {
			return false
		}
		length, run := uint8(0), d.consume(e)
		switch e.value() {
		case repeatLast:
			if c.have == 0 {
				return d.fail("invalid bit length repeat")
			}
			length, run = lengths[c.have-1], run+3
		case fewZeros:
			run += 3
		case manyZeros:
			run += 11
		default:
			length, run = uint8(e.value()), 1
		}
		if c.have+run > len(lengths) {
			return d.fail("invalid bit length repeat")
		}
		for range run {
			lengths[c.have] = length
			c.have++
		}
	}
	switch {
	case lengths[endSymbol] == 0:
		return d.fail("invalid code -- missing end-of-block")
	case !c.dynamic.symbols.build(lengths[:c.symbolCount], symbolMeaning, true):
		return d.fail("invalid literal/lengths set")
	case !c.dynamic.distances.build(lengths[c.symbolCount:], distanceMeaning, true):
		return d.fail("invalid distances set")
	}
	c.tables, d.state = &c.dynamic, atSymbol
	return true
}

// peek returns the next code's entry once the code and its extra bits are in
// the buffer. Missing bits read as zero, which is harmless: no code is a prefix
// of another, so one that fits the bits at hand is the right one.
func (d *Decoder) peek(t *table) (entry, bool) {
	for {
		if e := t.lookup(d.bits); e.length() <= d.count {
			return e, d.need(e.length() + e.extra())
		}
		if !d.need(d.count + 1) {
			return 0, false
		}
	}
}

// consume drops the code that peek found, and returns its extra bits.
func (d *Decoder) consume(e entry) int {
	d.take(e.length())
	return d.take(e.extra())
}
