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
	r := reader{data: raw}
	for n := r.u16(); n > 0 && !r.short; n-- {
		if p.Utf8(r.u16()) != descriptor {
			skipElements(&r, 0)
			continue
		}
		if elements, _, tag := r.u16(), r.u16(), r.u8(); elements > 0 && tag == 's' {
			value = p.Utf8(r.u16())
		}
		return value, true
	}
	return "", false
}

func skipElements(r *reader, depth int) {
	for n := r.u16(); n > 0 && !r.short; n-- {
		r.u16() // the element's name
		skipValue(r, depth)
	}
}

func skipValue(r *reader, depth int) {
	if depth > maxAnnotationDepth {
		r.stop()
	}
	switch r.u8() {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		r.u16()
	case 'e':
		r.u32()
	case '@':
		r.u16()
		skipElements(r, depth+1)
	case '[':
		for n := r.u16(); n > 0 && !r.short; n-- {
			skipValue(r, depth+1)
		}
	default:
		r.stop()
	}
}
