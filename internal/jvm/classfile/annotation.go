package classfile

// maxAnnotationDepth bounds the nesting of annotation values, and so the recursion.
const maxAnnotationDepth = 1000

// HasAnnotation reports whether raw, the body of a RuntimeVisibleAnnotations
// attribute, holds an annotation of the given type. Annotations escape the
// format checks, so the search just ends where raw is malformed.
func (p *Pool) HasAnnotation(raw []byte, descriptor string) bool {
	_, found := p.AnnotationValue(raw, descriptor)
	return found
}

// AnnotationValue is [Pool.HasAnnotation], and also returns the annotation's
// first element if that is a string.
func (p *Pool) AnnotationValue(raw []byte, descriptor string) (value string, found bool) {
	r := annotationWalk{reader: reader{data: raw}}
	for n := r.u16(); n > 0 && !r.short; n-- {
		if p.Utf8(r.u16()) != descriptor {
			r.elements(0)
			continue
		}
		if elements, _, tag := r.u16(), r.u16(), r.u8(); elements > 0 && tag == 's' {
			value = p.Utf8(r.u16())
		}
		return value, true
	}
	return "", false
}

// An annotationWalk passes over annotations. It shows visit, if there is one, each index into the pool.
type annotationWalk struct {
	reader
	visit func(index []byte)
}

func (w *annotationWalk) index() {
	if at := w.bytes(2); !w.short && w.visit != nil {
		w.visit(at)
	}
}

func (w *annotationWalk) annotations(ofTypes bool) {
	for n := w.u16(); n > 0 && !w.short; n-- {
		if ofTypes {
			w.target()
		}
		w.index()
		w.elements(0)
	}
}

// target skips the place of a type annotation on a class, a field or a method.
func (w *annotationWalk) target() {
	switch w.u8() {
	case 0x13, 0x14, 0x15: // the type of a field, a result or a receiver
	case 0x00, 0x01, 0x16: // a type parameter, or a parameter
		w.u8()
	case 0x10, 0x11, 0x12, 0x17: // a supertype, a bound or a thrown type
		w.u16()
	default:
		w.stop()
	}
	w.bytes(2 * int(w.u8())) // the path within the type
}

func (w *annotationWalk) elements(depth int) {
	for n := w.u16(); n > 0 && !w.short; n-- {
		w.index() // the element's name
		w.value(depth)
	}
}

func (w *annotationWalk) value(depth int) {
	if depth > maxAnnotationDepth {
		w.stop()
	}
	switch w.u8() {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		w.index()
	case 'e':
		w.index()
		w.index()
	case '@':
		w.index()
		w.elements(depth + 1)
	case '[':
		for n := w.u16(); n > 0 && !w.short; n-- {
			w.value(depth + 1)
		}
	default:
		w.stop()
	}
}
