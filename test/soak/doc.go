// Package soak sends a navigator goal after goal over real DDS, and checks that it does not grow.
// CI runs a short form, and make soak the long one.
package soak
