//go:build linux

package net

import (
	"net"
	"net/netip"
	"testing"

	"github.com/tenure/tenure/internal/jvm/natives/inet"
)

func describe(links []*inet.Link) (text string) {
	for _, l := range links {
		text += l.Name + "("
		for _, b := range l.Bindings {
			text += b.IP.String() + " "
		}
		text += describe(l.Aliases) + ")"
	}
	return text
}

func TestGroup(t *testing.T) {
	at := func(index int32, label, ip string) binding {
		return binding{inet.Binding{IP: netip.MustParseAddr(ip), Scope: index}, label}
	}
	devices := []net.Interface{{Index: 1, Name: "lo"}, {Index: 2, Name: "eth0"}, {Index: 3, Name: "unused"}}
	for _, tt := range []struct {
		name string
		list []binding
		want string
	}{
		{"the last comes first", []binding{at(1, "lo", "127.0.0.1"), at(2, "eth0", "10.0.0.1"), at(1, "", "::1")}, "eth0(10.0.0.1 )lo(::1 127.0.0.1 )"},
		{"an alias", []binding{at(2, "eth0", "10.0.0.1"), at(2, "eth0:1", "10.0.0.2")}, "eth0(10.0.0.2 10.0.0.1 eth0:1(10.0.0.2 ))"},
		{"a device that has gone", []binding{at(9, "eth9", "10.0.0.1")}, ""},
	} {
		if got := describe(group(tt.list, devices)); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}
