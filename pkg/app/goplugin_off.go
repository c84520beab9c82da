//go:build !goplugins

package app

import "errors"

const loadsGoPlugins = false

func lookUp(string, string) (any, error) { return nil, errors.ErrUnsupported }
