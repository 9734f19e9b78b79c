// Package locale finds the language in which the user reads messages.
package locale

import (
	"cmp"
	"os"
)

// Messages returns a locale such as zh_CN.UTF-8, or a tag such as zh-CN, or "".
func Messages() string {
	if name := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")); name != "" {
		return name
	}
	return ofUser()
}
