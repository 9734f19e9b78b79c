//go:build linux

// Package beans has those natives of the platform's beans that ask Linux: the
// machine's figures, and what takes the name of a file. The rest are in package management.
//
// Invariant: a figure that the system does not give is -1, and never an exception.
package beans

import "slices"

// Sets are the package's natives.
var Sets = slices.Concat(systemSets, fileSets)
