package app

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/monitor/terminal"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// showLive draws the running tree on standard error, below the log, until stop is called.
// Standard output keeps only the result.
func (a *app) showLive(cmd *cobra.Command) (stop func()) {
	stderr := cmd.ErrOrStderr()
	screen := terminal.NewScreen(stderr, a.getenv)
	cmd.SetErr(screen)
	a.config.Watchers = append(slices.Clip(a.config.Watchers), func(host navigator.Host) (runner.Watcher, error) {
		return terminal.NewView(screen, host.Loop, nil), nil
	})
	return func() {
		screen.Close()
		cmd.SetErr(stderr)
	}
}
