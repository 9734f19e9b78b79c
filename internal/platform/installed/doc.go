// Package installed knows where a system's installers put JDKs, and how its users get one.
package installed
