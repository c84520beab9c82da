// Package switching checks that files which work under Nav2 work here. Each folder of testdata is one such file,
// with the reason why it works there.
package switching
