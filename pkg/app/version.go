package app

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

const (
	// release is the version in package.xml.
	release = "0.1.0"
	module  = "github.com/bt-navigator/bt_navigator"
)

// commit is set by the Makefile, since Go's own stamp is missing in a git worktree, and wrong in a submodule.
var commit string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the release, the commit, the transport and the Go toolchain",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			info, _ := debug.ReadBuildInfo()
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "bt_navigator %s\ncommit: %s\ntransport: %s\ngo: %s %s/%s\n",
				release, cmp.Or(commit, stampedCommit(info), "unknown"), a.config.Driver, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}

// stampedCommit returns the commit that the Go tool stamped on the program, or "". A user's own main names its module too.
func stampedCommit(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	stamp := fmt.Sprintf("%.12s", settings["vcs.revision"])
	if settings["vcs.modified"] == "true" {
		stamp += "-dirty"
	}
	if stamp != "" && !strings.HasPrefix(info.Main.Path+"/", module+"/") {
		stamp += " of " + info.Main.Path
	}
	return stamp
}
