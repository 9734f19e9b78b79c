package launch

import (
	"strings"
	"testing"
)

func TestBookOptionsAreTranslatedOrDropped(t *testing.T) {
	for _, tt := range []struct {
		line, want string
		notices    int
	}{
		{"-Xmx20M -Xss1m -XX:+UseSerialGC -XX:+Nonsense", "-Xmx20M -Xss1m -XX:+UseSerialGC -XX:+Nonsense", 0},
		{"-Xmn10M -XX:+PrintTenuringDistribution", "-Xlog:gc+age=trace -Xmn10M", 1},
		{"-XX:PermSize=10M -XX:MaxPermSize=20M", "-XX:MetaspaceSize=10M -XX:MaxMetaspaceSize=20M", 2},
		{"-XX:+UseParNewGC -XX:-HandlePromotionFailure -XX:CMSInitiatingOccupancyFraction=70 -d64", "", 4},
		{"-XX:Collector=semispace -XX:+UseConcMarkSweepGC", "-XX:Collector=concurrent -XX:Collector=semispace", 1},
		{"-Xss128k", "-Xss136k", 1},
	} {
		if got, notices := modernize(strings.Fields(tt.line)); strings.Join(got, " ") != tt.want || len(notices) != tt.notices {
			t.Errorf("%s: got %q with the notices %q", tt.line, got, notices)
		}
	}
}
