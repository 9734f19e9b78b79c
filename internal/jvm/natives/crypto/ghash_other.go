//go:build !amd64

package crypto

import "github.com/tenure/tenure/internal/jvm/native"

func ghashSet() native.Set { return native.Set{} }
