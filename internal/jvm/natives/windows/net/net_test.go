//go:build windows

package net

import (
	"fmt"
	"testing"

	"golang.org/x/sys/windows"
)

func TestCut(t *testing.T) {
	for n, want := range map[int]string{0: `[""] ["ab" "" "cde"]`, 2: `["ab" "" ""] ["cde"]`, 3: `["ab" "" "c"] ["de"]`, 5: `["ab" "" "cde"] []`, 9: `["ab" "" "cde"] []`} {
		before, after := cut([][]byte{[]byte("ab"), nil, []byte("cde")}, n)
		if got := fmt.Sprintf("%q %q", before, after); got != want {
			t.Errorf("after %d: got %s, want %s", n, got, want)
		}
	}
}

func TestChooseProxies(t *testing.T) {
	const each = "http=web:3128;https=https://Safe socks=[::1]"
	for _, tt := range []struct {
		settings             proxySettings
		protocol, host, want string
	}{
		{proxySettings{}, "http", "a.example", "[]"},
		{proxySettings{"one:8080;two", ""}, "https", "a.example", "[{HTTP one 8080} {HTTP two 80}]"},
		{proxySettings{"one:8080", ""}, "socks", "a.example", "[]"},
		{proxySettings{each, ""}, "https", "a.example", "[{HTTP safe 80}]"},
		{proxySettings{each, ""}, "socks", "a.example", "[{SOCKS ::1 1080}]"},
		{proxySettings{each, ""}, "ftp", "a.example", "[]"},
		{proxySettings{each, "<local>;*.example"}, "http", "A.Example", "[]"},
		{proxySettings{each, "<local>;*.example"}, "http", "printer", "[]"},
		{proxySettings{each, "<local>;*.example"}, "http", "a.test", "[{HTTP web 3128}]"},
		{proxySettings{"one:port;http=", ""}, "http", "a.example", "[]"},
	} {
		if got := fmt.Sprint(tt.settings.choose(tt.protocol, tt.host)); got != tt.want {
			t.Errorf("%v for %s://%s: got %s, want %s", tt.settings, tt.protocol, tt.host, got, tt.want)
		}
	}
}

// TCP stands in for the Unix domain, which Wine lacks.
func TestRehearsalFailsOnlyIfAStepDoes(t *testing.T) {
	loopback := &windows.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}
	if err := rehearse(windows.AF_INET, loopback); err != nil {
		t.Errorf("on loopback: %v", err)
	}
	if rehearse(windows.AF_INET, &windows.SockaddrUnix{Name: t.TempDir()}) == nil {
		t.Error("it passes with an address that cannot be bound")
	}
}
