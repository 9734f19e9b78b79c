package jittest

import (
	"cmp"
	"fmt"
	"math"

	bc "github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Edges returns the values of a kind at which arithmetic tends to go wrong.
func Edges(k class.Kind) (values []vm.Value) {
	if k == class.Int || k == class.Long {
		for _, n := range []int64{0, 1, -1, 2, 7, -7, 31, 32, 63, 64, 0x80, 0x8000, math.MaxInt32, math.MinInt32} {
			values = append(values, vm.Long(n))
		}
		if k == class.Long {
			values = append(values, 1<<31, 1<<32, 1<<60+1<<36+1, math.MaxInt64, 1<<63)
		}
		return values
	}
	for _, x := range []float64{0, math.SmallestNonzeroFloat32, 0.1, 1, 2.5, 1<<31 - 1, 1 << 31, 1 << 63, math.MaxFloat32, math.Inf(1), math.NaN()} {
		values = append(values, floating(k, x), floating(k, -x))
	}
	return values
}

func floating(k class.Kind, x float64) vm.Value {
	if k == class.Float {
		return vm.Float(float32(x))
	}
	return vm.Double(x)
}

func number(k class.Kind, v vm.Value) float64 {
	if k == class.Float {
		return float64(v.Float())
	}
	return v.Double()
}

// An Operation is a method that does one thing, and what Java says that it gives.
type Operation struct {
	Name   string
	Method *class.Method
	Calls  []Call
}

// A Call is arguments and their result.
type Call struct {
	Args   []vm.Value
	Want   vm.Value
	Throws bool // it divides by zero
}

// Gives reports whether a call's result is right. An int must fill its register; any NaN will do.
func (o *Operation) Gives(c Call, got vm.Value) bool {
	if k := o.Method.Traits().Result; k == class.Float || k == class.Double {
		return got.Narrow(k) == c.Want || math.IsNaN(number(k, got)) && math.IsNaN(number(k, c.Want))
	}
	return got == c.Want
}

// A model is bytecode that takes operands of some kinds, and the same in Go.
type model struct {
	operands string
	result   class.Kind
	code     classtest.Parts
	apply    func(a, b vm.Value) vm.Value
}

// Operations returns each arithmetic, converting and comparing bytecode on all
// edge values. A second operand that is an integer also comes as a constant.
func Operations(th *vm.Thread) (all []Operation) {
	for _, m := range append(append(integerModels(), floatModels()...), conversionModels()...) {
		first, last := class.Kind(m.operands[0]), class.Kind(m.operands[len(m.operands)-1])
		add := func(form string, second classtest.Parts, seconds ...vm.Value) {
			defer th.Release(th.Mark())
			descriptor := fmt.Sprintf("(%s)%c", m.operands, m.result)
			o := Operation{Name: fmt.Sprint(m.code, form), Method: Define(th, descriptor, variant(bc.Iload, first), 0, second, m.code, variant(bc.Ireturn, m.result))}
			divides := m.code[0] == bc.Idiv || m.code[0] == bc.Irem || m.code[0] == bc.Ldiv || m.code[0] == bc.Lrem
			for _, a := range Edges(first) {
				for _, b := range seconds {
					c := Call{Args: []vm.Value{a, b}[:len(m.operands)], Throws: divides && b == 0}
					if !c.Throws {
						c.Want = m.apply(a, b).Narrow(m.result)
					}
					o.Calls = append(o.Calls, c)
				}
			}
			all = append(all, o)
		}
		if len(m.operands) == 1 {
			add("", nil, 0)
			continue
		}
		add("", classtest.Parts{variant(bc.Iload, last), int(first.Size()) / 4}, Edges(last)...)
		for _, k := range Edges(last) {
			if low := classtest.U4(uint32(k)); last == class.Int {
				add(fmt.Sprint(" with ", k.Long()), classtest.Parts{bc.LdcW, classtest.Constant{classfile.TagInteger, low}}, k)
			} else if last == class.Long {
				add(fmt.Sprint(" with ", k.Long()), classtest.Parts{bc.Ldc2W, classtest.Constant{classfile.TagLong, classtest.U4(k >> 32), low}}, k)
			}
		}
	}
	return all
}

// branches returns a model for each of the six conditions that start at an opcode.
func branches(operands string, before classtest.Parts, first bc.Op, order func(a, b vm.Value) int) (models []model) {
	for i := range bc.Op(6) {
		code := append(append(classtest.Parts{}, before...), first+i, classtest.U2(5), bc.Iconst0, bc.Ireturn, bc.Iconst1)
		models = append(models, model{operands, class.Int, code, func(a, b vm.Value) vm.Value {
			o := order(a, b)
			return vm.Bool([]bool{o == 0, o != 0, o < 0, o >= 0, o > 0, o <= 0}[i])
		}})
	}
	return models
}

func comparisons(operands string, op bc.Op, order func(a, b vm.Value) int) []model {
	return append(branches(operands, classtest.Parts{op}, bc.Ifeq, order),
		model{operands, class.Int, classtest.Parts{op}, func(a, b vm.Value) vm.Value { return vm.Int(order(a, b)) }})
}

func integerModels() []model {
	order := func(a, b vm.Value) int { return cmp.Compare(a.Long(), b.Long()) }
	models := append(branches("II", nil, bc.IfIcmpeq, order), comparisons("JJ", bc.Lcmp, order)...)
	for _, k := range []class.Kind{class.Int, class.Long} {
		bits := 8 * int64(k.Size())
		add := func(forInt bc.Op, second string, f func(a, b int64) int64) {
			models = append(models, model{string(k) + second, k, classtest.Parts{variant(forInt, k)}, func(a, b vm.Value) vm.Value { return vm.Long(f(a.Long(), b.Long())) }})
		}
		add(bc.Iadd, string(k), func(a, b int64) int64 { return a + b })
		add(bc.Isub, string(k), func(a, b int64) int64 { return a - b })
		add(bc.Imul, string(k), func(a, b int64) int64 { return a * b })
		add(bc.Idiv, string(k), func(a, b int64) int64 { return a / b })
		add(bc.Irem, string(k), func(a, b int64) int64 { return a % b })
		add(bc.Iand, string(k), func(a, b int64) int64 { return a & b })
		add(bc.Ior, string(k), func(a, b int64) int64 { return a | b })
		add(bc.Ixor, string(k), func(a, b int64) int64 { return a ^ b })
		add(bc.Ineg, "", func(a, _ int64) int64 { return -a })
		add(bc.Ishl, "I", func(a, b int64) int64 { return a << (b & (bits - 1)) })
		add(bc.Ishr, "I", func(a, b int64) int64 { return a >> (b & (bits - 1)) })
		add(bc.Iushr, "I", func(a, b int64) int64 { return int64(uint64(a) << (64 - bits) >> (64 - bits + b&(bits-1))) })
	}
	return models
}

// floatModels computes floats as doubles, which have bits enough to round the same.
func floatModels() (models []model) {
	for i, k := range []class.Kind{class.Float, class.Double} {
		add := func(forInt bc.Op, second string, f func(a, b float64) float64) {
			models = append(models, model{string(k) + second, k, classtest.Parts{variant(forInt, k)}, func(a, b vm.Value) vm.Value { return floating(k, f(number(k, a), number(k, b))) }})
		}
		add(bc.Iadd, string(k), func(a, b float64) float64 { return a + b })
		add(bc.Isub, string(k), func(a, b float64) float64 { return a - b })
		add(bc.Imul, string(k), func(a, b float64) float64 { return a * b })
		add(bc.Idiv, string(k), func(a, b float64) float64 { return a / b })
		add(bc.Irem, string(k), math.Mod)
		add(bc.Ineg, "", func(a, _ float64) float64 { return -a })
		for j, unordered := range []int{-1, 1} {
			models = append(models, comparisons(string(k)+string(k), bc.Fcmpl+bc.Op(2*i+j), func(a, b vm.Value) int {
				if math.IsNaN(number(k, a)) || math.IsNaN(number(k, b)) {
					return unordered
				}
				return cmp.Compare(number(k, a), number(k, b))
			})...)
		}
	}
	return models
}

func conversionModels() (models []model) {
	for i, kinds := range []string{"IJ", "IF", "ID", "JI", "JF", "JD", "FI", "FJ", "FD", "DI", "DJ", "DF", "IB", "IC", "IS"} {
		from, to := class.Kind(kinds[0]), class.Kind(kinds[1])
		models = append(models, model{kinds[:1], to.Computational(), classtest.Parts{bc.I2l + bc.Op(i)}, func(a, _ vm.Value) vm.Value { return convert(from, to, a) }})
	}
	return models
}

func convert(from, to class.Kind, v vm.Value) vm.Value {
	x, limit := number(from, v), math.Ldexp(1, 8*int(to.Size())-1)
	switch integer := from == class.Int || from == class.Long; {
	case integer && to == class.Float:
		return vm.Float(float32(v.Long()))
	case integer && to == class.Double:
		return vm.Double(float64(v.Long()))
	case integer:
		return v.Narrow(to)
	case to == class.Float || to == class.Double:
		return floating(to, x)
	case math.IsNaN(x):
		return 0
	case x >= limit:
		return vm.Value(limit) - 1
	}
	return vm.Long(int64(max(x, -limit)))
}
