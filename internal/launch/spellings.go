package launch

import "strings"

// respell turns the launcher's old options into the VM's, as the program then sees them.
func respell(words []string) []string {
	today := make([]string, len(words))
	for i, word := range words {
		switch {
		case word == "-verify" || word == "-Xfuture":
			word = "-Xverify:all"
		case word == "-verifyremote":
			word = "-Xverify:remote"
		case word == "-noverify":
			word = "-Xverify:none"
		case word == "-verbosegc":
			word = "-verbose:gc"
		case word == "-debug" || word == "-noclassgc" || strings.HasPrefix(word, "-ms") || strings.HasPrefix(word, "-mx") || strings.HasPrefix(word, "-ss"):
			word = "-X" + word[1:]
		}
		today[i] = word
	}
	return today
}
