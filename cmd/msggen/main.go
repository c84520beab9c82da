// Command msggen writes Go packages for ROS 2 .msg, .srv and .action files.
// It needs neither cgo nor ROS, so it suits a go:generate line:
//
//	//go:generate go tool msggen ../my_msgs
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/internal/msggen"
	"github.com/bt-navigator/bt_navigator/internal/shipped"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const usage = `usage: msggen [-out FOLDER] TARGET...

Writes a Go package for each ROS package. A TARGET is
  the folder of a ROS package     ../my_msgs
  an installed package            control_msgs
  one installed interface         control_msgs/action/GripperCommand
Installed means in AMENT_PREFIX_PATH. Messages that a target uses are generated
too, unless bt_navigator ships them.

`

var moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

func main() {
	out := flag.String("out", "msgs", "the `FOLDER` to write to, inside a Go module")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := generate(*out, flag.Args(), os.Getenv("AMENT_PREFIX_PATH")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(out string, targets []string, amentPrefixPath string) error {
	root, err := importPath(out)
	if err != nil {
		return err
	}
	request := msggen.Request{
		Installed:  msgdef.Installed(amentPrefixPath),
		Shipped:    func(d distro.Distro) msgdef.Source { return shipped.For(d) },
		ImportRoot: root,
	}
	for _, target := range targets {
		if !isFolder(target, out) {
			request.Names = append(request.Names, target)
			continue
		}
		folder, err := msgdef.OpenFolder(target)
		if err != nil {
			return err
		}
		request.Folders = append(request.Folders, folder)
	}
	output, err := msggen.Generate(request)
	if err != nil {
		return err
	}
	return output.Write(out)
}

// isFolder reports whether a target is a path. With "-out .", the folder named
// after an installed package is only the output of an earlier run.
func isFolder(target, out string) bool {
	if _, err := os.Stat(target); err != nil {
		return false
	}
	folder := msgdef.Folder{Package: target, Path: target}
	return filepath.Join(out, target) != target || len(folder.List(target)) > 0
}

// importPath returns the Go import path of a folder, which need not exist yet.
func importPath(folder string) (string, error) {
	dir, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	for below := ""; ; dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if match := moduleLine.FindSubmatch(goMod); match != nil {
			return path.Join(string(match[1]), below), nil
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("%s is not inside a Go module: run go mod init first", folder)
		}
	}
}
