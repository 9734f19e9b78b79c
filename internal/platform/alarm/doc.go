// Package alarm makes Go's timers punctual in an idle process.
//
// An idle runtime sleeps in its network poller, whose timeout is in whole milliseconds.
// Any event there makes it look at its timers again, and an alarm is such an event.
package alarm
