package code

import "errors"

// Pages cannot be had here: macOS wants MAP_JIT, and a switch for each thread that only its C library has.
type Pages struct{}

// Map fails.
func Map(int) (*Pages, error) { return nil, errors.ErrUnsupported }

// Bytes returns nothing.
func (*Pages) Bytes() []byte { return nil }

// Write fails.
func (*Pages) Write(int, []byte) error { return errors.ErrUnsupported }

// Close has nothing to give back.
func (*Pages) Close() error { return nil }
