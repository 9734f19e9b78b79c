//go:build linux || (windows && amd64)

package jni

import (
	"github.com/tenure/tenure"
	"github.com/tenure/tenure/internal/jvm/jni"
)

// NativeCode returns the value for [tenure.Config.NativeCode].
func NativeCode() tenure.NativeCode { return jni.New(false) }
