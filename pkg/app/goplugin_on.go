//go:build goplugins

package app

import "plugin"

const loadsGoPlugins = true

// lookUp loads a plugin. It returns nil if that has no such symbol.
func lookUp(path, name string) (plugin.Symbol, error) {
	opened, err := plugin.Open(path)
	if err != nil {
		return nil, err
	}
	symbol, _ := opened.Lookup(name)
	return symbol, nil
}
