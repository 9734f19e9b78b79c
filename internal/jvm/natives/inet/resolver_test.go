package inet

import (
	"fmt"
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
