package gclog

// LogsClasses reports whether any output wants [Log.ClassLoaded].
func (l *Log) LogsClasses() bool { return l.wants(tagLoad) }

// ClassLoaded logs a new class.
func (l *Log) ClassLoaded(name, source string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.printf(info, tagLoad, "%s source: %s", name, source)
}

// ClassUnloaded logs the end of a class. Its id stands where HotSpot has an address.
func (l *Log) ClassUnloaded(name string, id uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.printf(info, tagUnload, "unloading class %s 0x%016x", name, id)
}

// VerboseClass reports whether standard output gets a line for each class.
func (l *Log) VerboseClass() bool { return l.shows(tagLoad) }

// SetVerboseClass turns those lines on or off.
func (l *Log) SetVerboseClass(on bool) { l.show(on, tagLoad, tagUnload) }
