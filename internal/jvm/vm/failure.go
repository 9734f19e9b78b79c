package vm

import (
	"strconv"

	"github.com/tenure/tenure/internal/jvm/class"
)

// A Failure is a check of an instruction's operands that has failed. Both engines throw the same for it.
type Failure uint8

// The failures.
const (
	NullReference Failure = iota
	BadIndex
	ZeroDivisor
	NegativeLength
	BadCast
	BadElement
)

// Class returns the name of the exception's class.
func (f Failure) Class() string {
	return [...]string{
		NullReference: "java/lang/NullPointerException", BadIndex: "java/lang/ArrayIndexOutOfBoundsException",
		ZeroDivisor: "java/lang/ArithmeticException", NegativeLength: "java/lang/NegativeArraySizeException",
		BadCast: "java/lang/ClassCastException", BadElement: "java/lang/ArrayStoreException",
	}[f]
}

func (f Failure) with(message string) error { return &Exception{Class: f.Class(), Message: message} }

// NullPointer returns the error that throws a NullPointerException.
func NullPointer() error { return NullReference.with("") }

// OutOfBounds returns the error for an index that an array lacks.
func OutOfBounds(index, length int) error {
	return BadIndex.with("Index " + strconv.Itoa(index) + " out of bounds for length " + strconv.Itoa(length))
}

// DivisionByZero returns the error for an integer's division or remainder.
func DivisionByZero() error { return ZeroDivisor.with("/ by zero") }

// NegativeArraySize returns the error for the length of a new array.
func NegativeArraySize(length int) error { return NegativeLength.with(strconv.Itoa(length)) }

// CannotCast returns the error for a cast.
func CannotCast(have, want *class.Class) error {
	return BadCast.with("class " + have.JavaName() + " cannot be cast to class " + want.JavaName() + " (" + class.Whereabouts(have, want) + ")")
}

// CannotStore returns the error for an object that an array may not hold.
func CannotStore(have *class.Class) error { return BadElement.with(have.JavaName()) }
