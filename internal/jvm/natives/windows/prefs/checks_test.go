//go:build windows

package prefs_test

import (
	"testing"

	"github.com/tenure/tenure/internal/jvm/jvmtest"
)

func TestChecks(t *testing.T) { jvmtest.Checks(t) }
