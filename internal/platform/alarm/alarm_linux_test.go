package alarm

import (
	"testing"
	"time"
)

func TestAlarmReachesThePoller(t *testing.T) {
	var a Alarm
	a.Set(time.Hour)
	a.Set(time.Microsecond)
	if err := a.file.SetReadDeadline(time.Now().Add(time.Minute)); err != nil { // only a file in the poller takes one
		t.Fatal(err)
	}
	if _, err := a.file.Read(make([]byte, 8)); err != nil {
		t.Errorf("the alarm did not ring: %v", err)
	}
	if err := a.Close(); err != nil {
		t.Error(err)
	}
	if a.Set(time.Hour); a.file != nil {
		t.Error("a closed alarm took a descriptor")
	}
}
