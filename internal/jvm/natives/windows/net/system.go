//go:build windows

package net

import (
	"errors"
	"net"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
)

var system = inet.System{
	Family4: windows.AF_INET, Family6: windows.AF_INET6,
	HasIPv4: func() bool { return supports(windows.AF_INET) }, HasIPv6: hasIPv6,
	Encode: win32.Name, Decode: (*native.Thread).NewString, HostName: inet.HostName, Unknown: unknown, Reach: reach,
	Links: links, Device: device,
}

var hasIPv6 inet.Probe = func() bool { return supports(windows.AF_INET6) }

func unknown(host string, err error) string {
	errno := windows.WSAHOST_NOT_FOUND
	if e, ok := errors.AsType[*net.DNSError](err); ok && (e.IsTemporary || e.IsTimeout) {
		errno = windows.WSATRY_AGAIN
	}
	return win32.Text(errno) + " (" + host + ")"
}
