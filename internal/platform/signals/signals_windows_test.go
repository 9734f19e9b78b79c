package signals

import (
	"os"
	"testing"

	"golang.org/x/sys/windows"
)

func TestKeysBecomeSignals(t *testing.T) {
	for event, s := range map[uint32]Signal{windows.CTRL_C_EVENT: Named("SIGINT"), windows.CTRL_BREAK_EVENT: Dump} {
		received := make(chan os.Signal, 1)
		Catch(received, s)
		if onConsoleEvent(event) == 0 || len(received) != 1 || <-received != s {
			t.Errorf("%s is caught, but did not come", Name(s))
		}
		if Ignore(s); onConsoleEvent(event) == 0 || len(received) != 0 || !Ignored(s) {
			t.Errorf("%s is ignored, but has an effect", Name(s))
		}
		Catch(received, s)
		if Release(received); onConsoleEvent(event) != 0 || len(received) != 0 {
			t.Errorf("%s is released, but is not left to end the process", Name(s))
		}
	}
}
