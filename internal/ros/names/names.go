// Package names validates, expands and remaps ROS names by rcl's rules.
package names

import (
	"errors"
	"fmt"
	"strings"
)

// maxLength is the longest full name that every RMW carries.
const maxLength = 247

// Node is a node's place in the graph.
type Node struct {
	Namespace string // absolute: "/" or "/robot"
	Name      string
}

// String returns the fully qualified name.
func (n Node) String() string { return n.inNamespace(n.Name) }

func (n Node) inNamespace(name string) string {
	return strings.TrimSuffix(n.Namespace, "/") + "/" + name
}

// Validate reports a name or namespace that ROS does not allow.
func (n Node) Validate() error {
	if err := checkToken(n.Name); err != nil {
		return fmt.Errorf("node name %q %w", n.Name, err)
	}
	return ValidateNamespace(n.Namespace)
}

// ValidateNamespace reports a namespace or enclave that ROS does not allow.
func ValidateNamespace(namespace string) error {
	if namespace == "/" {
		return nil
	}
	if err := checkAbsolute(namespace); err != nil {
		return fmt.Errorf("namespace %q %w", namespace, err)
	}
	return nil
}

// Expand makes a topic or service name absolute, replacing a leading ~ and the
// substitutions {node}, {ns} and {namespace}.
func (n Node) Expand(name string) (string, error) {
	if name == "" {
		return "", errors.New("the name is empty")
	}
	full := name
	if strings.Contains(full, "{") {
		full = strings.NewReplacer("{node}", n.Name, "{ns}", n.Namespace, "{namespace}", n.Namespace).Replace(full)
	}
	switch {
	case full == "~" || strings.HasPrefix(full, "~/"):
		full = n.String() + full[1:]
	case full[0] != '/':
		full = n.inNamespace(full)
	}
	if err := checkAbsolute(full); err != nil {
		return "", fmt.Errorf("name %q %w", name, err)
	}
	return full, nil
}

func checkAbsolute(name string) error {
	path, absolute := strings.CutPrefix(name, "/")
	switch {
	case !absolute:
		return errors.New("must start with /")
	case len(name) > maxLength:
		return fmt.Errorf("is longer than %d characters", maxLength)
	case strings.HasSuffix(name, "/"):
		return errors.New("must not end with /")
	case strings.Contains(name, "//"):
		return errors.New("must not contain //")
	}
	for token := range strings.SplitSeq(path, "/") {
		if err := checkToken(token); err != nil {
			return err
		}
	}
	return nil
}

func checkToken(token string) error {
	if token == "" {
		return errors.New("is empty")
	}
	for i, r := range token {
		switch {
		case r == '_', 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
		case r < '0' || r > '9':
			return fmt.Errorf("must not contain %q: use letters, digits and _", r)
		case i == 0:
			return fmt.Errorf("must not have a part that starts with a digit (%q)", token)
		}
	}
	return nil
}
