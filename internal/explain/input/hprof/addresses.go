package hprof

import "math/bits"

// An object's id is its address. Until all objects are known, a reference in the image is a
// place: the number of the address's page, counted as pages are met, and its word there.
// Each page has a bit for each word at which an object starts, and so gives objects dense ranks.
type place uint32

const (
	wordShift = 3
	pageShift = 9
	pageWords = 1 << pageShift
	mostPages = 1 << (32 - pageShift)
)

type page struct {
	starts  [pageWords / 64]uint64
	address uint64 // in pages
	before  uint32 // the objects in pages with lower numbers
}

type addresses struct {
	pages   table[page] // the first stays empty, for null
	numbers map[uint64]uint32
	recent  [1 << 12]struct {
		address uint64
		number  uint32
	}
	used uint64 // the bits that are set in the address of any object
}

// placeOf returns 0 for null, and for what no object can have as its address.
func (m *image) placeOf(id uint64) place {
	if id == 0 || id%(1<<wordShift) != 0 {
		return 0
	}
	address := id >> (wordShift + pageShift)
	recent := &m.recent[address%uint64(len(m.recent))]
	if recent.address != address || recent.number == 0 {
		recent.address, recent.number = address, m.pageAt(address)
	}
	return place(recent.number<<pageShift | uint32(id>>wordShift%pageWords))
}

func (m *image) pageAt(address uint64) uint32 {
	number, known := m.numbers[address]
	if !known && m.has(m.pages.extend(1)) {
		number = uint32(len(m.pages.items) - 1)
		m.numbers[address], m.pages.items[number].address = number, address
	}
	return number
}

// claim notes that an object lies at an address. It returns 0 if none can.
func (d *dump) claim(id uint64) place {
	p := d.placeOf(id)
	word, bit := &d.pages.items[p>>pageShift].starts[p%pageWords/64], uint64(1)<<(p%64)
	if p < pageWords || *word&bit != 0 {
		d.damaged("an object has the address %#x, which is another's or is not a multiple of 8", id)
		return 0
	}
	*word, d.used = *word|bit, d.used|id
	return p
}

// count prepares the ranks, and returns how many there are.
func (a *addresses) count() (objects uint32) {
	for i := range a.pages.items {
		p := &a.pages.items[i]
		p.before = objects
		for _, word := range p.starts {
			objects += uint32(bits.OnesCount64(word))
		}
	}
	return objects
}

func (a *addresses) rank(at place) (rank uint32, found bool) {
	p, word, bit := &a.pages.items[at>>pageShift], at%pageWords/64, uint64(1)<<(at%64)
	rank = p.before + uint32(bits.OnesCount64(p.starts[word]&(bit-1)))
	for _, earlier := range p.starts[:word] {
		rank += uint32(bits.OnesCount64(earlier))
	}
	return rank, p.starts[word]&bit != 0
}

// gapAfter returns the bytes from an object to the next, or 0 if that is over a page away.
func (a *addresses) gapAfter(at place) uintptr {
	p, first := &a.pages.items[at>>pageShift], uintptr(at%pageWords)
	for word := first + 1; word <= first+pageWords; word++ {
		if word == pageWords {
			p = &a.pages.items[a.numbers[p.address+1]]
		}
		if p.starts[word%pageWords/64]>>(word%64)&1 != 0 {
			return (word - first) << wordShift
		}
	}
	return 0
}
