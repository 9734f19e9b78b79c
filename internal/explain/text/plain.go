package text

// Plain returns the options for text whose destination is not known.
func Plain(all bool) Options { return Options{Width: usualWidth, All: all} }
