package classfile

// localTables says which of a method's two tables of variables have a row.
type localTables uint8

const (
	inVariableTable localTables = 1 << iota
	inTypeTable
)

// A localRow is what the two tables share of a row: all but the descriptor.
type localRow struct {
	key    uint64 // the name is in its low bits
	tables localTables
}

// localRows are those of one method.
type localRows struct {
	rows  []localRow
	index map[uint64]int // only if they are many
}

// tablesOf returns where a row has been seen, and adds it if it is new.
func (l *localRows) tablesOf(v LocalVariable) *localTables {
	const few = 64
	key := uint64(v.Start)<<48 | uint64(v.Length)<<32 | uint64(v.Slot)<<16 | uint64(v.Name)
	for i := range min(len(l.rows), few) {
		if l.rows[i].key == key {
			return &l.rows[i].tables
		}
	}
	if i, known := l.index[key]; known {
		return &l.rows[i].tables
	}
	if len(l.rows) == few {
		l.index = map[uint64]int{}
	}
	if l.index != nil {
		l.index[key] = len(l.rows)
	}
	l.rows = append(l.rows, localRow{key: key})
	return &l.rows[len(l.rows)-1].tables
}

func (p *parser) localVariables(c *Code, attribute string, length int, table localTables) {
	n := int(p.u16())
	if length != 2+n*localVariableSize {
		p.fail("%s has wrong length", attribute)
	}
	for ; n > 0 && !p.short; n-- {
		v := p.localVariable()
		slots := 1
		switch {
		case int(v.Start) >= len(c.Bytes):
			p.fail("Invalid start_pc %d in %s", v.Start, attribute)
		case int(v.Start)+int(v.Length) > len(c.Bytes):
			p.fail("Invalid length %d in %s", v.Length, attribute)
		case p.pool.Tag(v.Name) != TagUtf8:
			p.fail("Name index %d in %s has bad constant type", v.Name, attribute)
		case p.pool.Tag(v.Descriptor) != TagUtf8:
			p.fail("Signature index %d in %s has bad constant type", v.Descriptor, attribute)
		}
		if p.checkName(fieldKind, v.Name); table == inVariableTable {
			p.checkMember(fieldKind, v.Name, v.Descriptor)
			slots = Slots(p.pool.Utf8(v.Descriptor))
		}
		if int(v.Slot)+slots > int(c.MaxLocals) {
			p.fail("Invalid index %d in %s", v.Slot, attribute)
		}
		tables := p.locals.tablesOf(v)
		if *tables&table != 0 && p.file.Major >= Java5 {
			p.fail("Duplicated %s attribute entry for '%s'", attribute, p.pool.Utf8(v.Name))
		}
		*tables |= table
	}
}

// matchLocalTypes checks that each generic type belongs to a variable, if the method lists any.
func (p *parser) matchLocalTypes() {
	listed, orphan := false, uint16(0)
	for _, row := range p.locals.rows {
		if row.tables == inTypeTable {
			orphan = max(orphan, uint16(row.key))
		} else {
			listed = true
		}
	}
	if listed && orphan != 0 {
		p.failf("LVTT entry for '%s' in class file %s does not match any LVT entry", p.pool.Utf8(orphan), p.name())
	}
}
