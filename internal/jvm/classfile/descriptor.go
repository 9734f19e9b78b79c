package classfile

import "strings"

// MaxDimensions is the most dimensions that an array type can have.
const MaxDimensions = 255

// NextType splits the first type off a run of descriptors, such as a method's
// parameters. If s does not begin with a whole type, first is all of s.
func NextType(s string) (first, rest string) {
	i := 0
	for i < len(s) && s[i] == '[' {
		i++
	}
	if i == len(s) {
		return s, ""
	}
	if s[i] == 'L' {
		n := strings.IndexByte(s[i:], ';')
		if n < 0 {
			return s, ""
		}
		i += n
	}
	return s[:i+1], s[i+1:]
}

// SplitMethod splits a method descriptor into the descriptors of its parameters and result.
func SplitMethod(descriptor string) (params []string, result string) {
	rest := strings.TrimPrefix(descriptor, "(")
	for rest != "" && rest[0] != ')' {
		var param string
		param, rest = NextType(rest)
		params = append(params, param)
	}
	return params, strings.TrimPrefix(rest, ")")
}

// Slots is the number of local or stack slots that a value of the type takes.
func Slots(descriptor string) int {
	switch descriptor {
	case "V":
		return 0
	case "J", "D":
		return 2
	}
	return 1
}

// MethodSlots counts the slots of a method's parameters, without any receiver,
// and finds the descriptor of its result. It does not allocate.
func MethodSlots(descriptor string) (params int, result string) {
	rest := strings.TrimPrefix(descriptor, "(")
	for rest != "" && rest[0] != ')' {
		var param string
		param, rest = NextType(rest)
		params += Slots(param)
	}
	return params, strings.TrimPrefix(rest, ")")
}

// JavaName spells a type as Java source does: "[Ljava/lang/String;" is "java.lang.String[]".
func JavaName(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	name := primitiveName(element)
	if name == "" {
		name = dotted(strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";"))
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element))
}

func primitiveName(descriptor string) string {
	switch descriptor {
	case "B":
		return "byte"
	case "C":
		return "char"
	case "D":
		return "double"
	case "F":
		return "float"
	case "I":
		return "int"
	case "J":
		return "long"
	case "S":
		return "short"
	case "V":
		return "void"
	case "Z":
		return "boolean"
	}
	return ""
}

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

// ValidClassName reports whether name could stand in a Class entry: a binary
// name with slashes, or the descriptor of an array.
func ValidClassName(name string) bool {
	if strings.HasPrefix(name, "[") {
		return validFieldDescriptor(name)
	}
	return validBinaryName(name)
}

// The kinds of byte that some names may not have.
const (
	punctuation = 1 << iota
	slash
	angle
)

var special = [256]uint8{'.': punctuation, ';': punctuation, '[': punctuation, '/': slash, '<': angle, '>': angle}

func specialIn(name string) (kinds uint8) {
	for i := range len(name) {
		kinds |= special[name[i]]
	}
	return kinds
}

func validBinaryName(name string) bool {
	var bad uint8
	previous := uint8(slash)
	for i := range len(name) {
		kind := special[name[i]]
		bad, previous = bad|kind&(punctuation|previous&slash), kind
	}
	return bad == 0 && previous != slash
}

func validFieldName(name string) bool { return name != "" && specialIn(name)&^angle == 0 }

func validMethodName(name string) bool {
	return name == "<init>" || name == "<clinit>" || name != "" && specialIn(name) == 0
}

func validFieldDescriptor(descriptor string) bool {
	element := strings.TrimLeft(descriptor, "[")
	switch n := len(element); {
	case n == 0 || len(descriptor)-n > MaxDimensions:
		return false
	case n == 1:
		return element != "V" && primitiveName(element) != ""
	default:
		return element[0] == 'L' && element[n-1] == ';' && validBinaryName(element[1:n-1])
	}
}

func validMethodDescriptor(descriptor string) bool {
	rest, ok := strings.CutPrefix(descriptor, "(")
	for ok && rest != "" && rest[0] != ')' {
		var param string
		param, rest = NextType(rest)
		ok = validFieldDescriptor(param)
	}
	return ok && rest != "" && (rest == ")V" || validFieldDescriptor(rest[1:]))
}
