//go:build linux

package net

import (
	"fmt"
	"net"
	"net/netip"
	"testing"
)

func TestArrange(t *testing.T) {
	var found []netip.Addr
	for _, ip := range []string{"::2", "10.0.0.2", "::1", "::ffff:10.0.0.2", "10.0.0.1"} {
		found = append(found, netip.MustParseAddr(ip))
	}
	for policy, want := range map[int32]string{
		0:         "[::2 10.0.0.2 ::1 10.0.0.1]",
		ipv4First: "[10.0.0.2 10.0.0.1 ::2 ::1]",
		ipv6First: "[::2 ::1 10.0.0.2 10.0.0.1]",
	} {
		if got := fmt.Sprint(arrange(found, policy)); got != want {
			t.Errorf("policy %b: got %s, want %s", policy, got, want)
		}
	}
}

func describe(links []*link) (text string) {
	for _, l := range links {
		text += l.name + "("
		for _, b := range l.bindings {
			text += b.ip.String() + " "
		}
		text += describe(l.aliases) + ")"
	}
	return text
}

func TestGroup(t *testing.T) {
	at := func(index int32, label, ip string) binding {
		return binding{ip: netip.MustParseAddr(ip), index: index, label: label}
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
