// Package socket tells what package net does not about local sockets. It trusts
// only the kernel, never what a peer says.
package socket
