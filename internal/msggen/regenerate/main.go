// Command regenerate rewrites msgs/ from checkouts of upstream's sources, or from ROS installs.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/bt-navigator/bt_navigator/internal/msggen"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const usage = `usage, in the repository's root: go run ./internal/msggen/regenerate [-DISTRIBUTION FOLDER]... [TYPE]...

A package that none of a distribution's folders has keeps its definitions.
Each TYPE, such as sensor_msgs/msg/Range, is added to msgs/.

`

func main() {
	folders := map[distro.Distro][]string{}
	for _, d := range distro.All() {
		flag.Func(d.String(), "a `FOLDER` with packages of "+d.String()+" at any depth; may be repeated", func(folder string) error {
			folders[d] = append(folders[d], folder)
			return nil
		})
	}
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if _, err := os.Stat("msgs/catalog.go"); err != nil {
		flag.Usage()
		os.Exit(2)
	}
	out, err := msggen.Shipped(folders, flag.Args()...)
	if err == nil {
		err = out.Write("msgs")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
