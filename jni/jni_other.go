//go:build !linux && !(windows && amd64)

package jni

import "github.com/tenure/tenure"

// NativeCode returns nil on this system, so loading a library throws an UnsatisfiedLinkError that says why.
func NativeCode() tenure.NativeCode { return nil }
