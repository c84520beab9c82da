package ros

import (
	"errors"
	"fmt"
	"strings"

	"go.uber.org/zap/zapcore"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

// Args is what --ros-args said. The zero Args says nothing.
type Args struct {
	Remaps       names.Rules
	Overrides    []param.Override // in command-line order: the last for a name wins
	LogLevels    LogLevels
	Enclave      string // empty: "/"
	NoStdoutLogs bool
	NoRosoutLogs bool
	Words        []string // the sections as they were given, for a child process
}

// ParseArgs takes every section --ros-args … [--] out of a command line, and
// reads the parameter files that they name.
func ParseArgs(commandLine []string) (args Args, rest []string, err error) {
	inSection := false
	for i := 0; i < len(commandLine); i++ {
		first, word := i, commandLine[i]
		switch {
		case word == "--ros-args":
			inSection = true
		case !inSection:
			rest = append(rest, word)
			continue
		case word == "--":
			inSection = false
		case args.setSwitch(word):
		default:
			if err := args.setOption(word, commandLine[i+1:]); err != nil {
				return Args{}, nil, err
			}
			i++
		}
		args.Words = append(args.Words, commandLine[first:i+1]...)
	}
	return args, rest, nil
}

// setSwitch reports whether flag is one that takes no value.
func (a *Args) setSwitch(flag string) bool {
	disable := strings.HasPrefix(flag, "--disable-")
	switch flag {
	case "--enable-stdout-logs", "--disable-stdout-logs":
		a.NoStdoutLogs = disable
	case "--enable-rosout-logs", "--disable-rosout-logs":
		a.NoRosoutLogs = disable
	case "--enable-external-lib-logs", "--disable-external-lib-logs":
		// These are about rcl's log file, and we write none.
	default:
		return false
	}
	return true
}

// setOption applies a flag whose value is the first of the words that follow it.
func (a *Args) setOption(flag string, following []string) error {
	var set func(value string) error
	switch flag {
	case "-r", "--remap":
		set = a.addRemap
	case "-p", "--param":
		set = a.addParameter
	case "--params-file":
		set = a.addParameterFile
	case "--log-level":
		set = a.setLogLevel
	case "-e", "--enclave":
		set = a.setEnclave
	case "--log-config-file", "--log-file-name":
		set = func(string) error { return nil } // Likewise about rcl's log file.
	default:
		return unknownArgument(flag)
	}
	if len(following) == 0 {
		return fmt.Errorf("%s needs a value", flag)
	}
	err := set(following[0])
	if err != nil && flag != "--params-file" { // A file's errors name it already.
		return fmt.Errorf("%s %q: %w", flag, following[0], err)
	}
	return err
}

func unknownArgument(word string) error {
	if strings.Contains(word, ":=") {
		return fmt.Errorf("unknown ROS argument %q: put -p before a parameter, or -r before a remapping", word)
	}
	return fmt.Errorf("unknown ROS argument %q: end --ros-args with -- before other arguments", word)
}

func (a *Args) addRemap(text string) error {
	rule, err := names.ParseRule(text)
	a.Remaps = append(a.Remaps, rule)
	return err
}

func (a *Args) addParameter(text string) error {
	override, err := param.ParseAssignment(text)
	a.Overrides = append(a.Overrides, override)
	return err
}

func (a *Args) addParameterFile(path string) error {
	overrides, err := param.ReadFile(path)
	a.Overrides = append(a.Overrides, overrides...)
	return err
}

func (a *Args) setEnclave(enclave string) error {
	a.Enclave = enclave
	return names.ValidateNamespace(enclave)
}

// setLogLevel reads a comma-separated list of LEVEL and LOGGER:=LEVEL.
func (a *Args) setLogLevel(text string) error {
	if a.LogLevels == nil {
		a.LogLevels = LogLevels{}
	}
	for item := range strings.SplitSeq(text, ",") {
		logger, name, named := strings.Cut(item, ":=")
		if !named {
			logger, name = "", item
		}
		switch name = strings.ToLower(name); name {
		case "unset":
			delete(a.LogLevels, logger)
		case "debug", "info", "warn", "error", "fatal":
			a.LogLevels[logger], _ = zapcore.ParseLevel(name)
		default:
			return errors.New("the level must be debug, info, warn, error or fatal")
		}
	}
	return nil
}
