package app

import (
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/monitor/record"
	"github.com/bt-navigator/bt_navigator/internal/monitor/web"
)

func (a *app) replayCommand() *cobra.Command {
	var explain bool
	at := address{host: loopback}
	cmd := &cobra.Command{
		Use:   "replay FILE|FOLDER",
		Short: "Show or explain the recording of a goal",
		Long: "replay serves a file from --record in the web view, until Ctrl-C.\n" +
			"With --explain it prints why the goal ended as it did, and exits.\n" +
			"Given a folder, --explain sums up the failures of all its recordings by cause.",
		Example: "  bt_navigator replay --explain flights/20261231T101500.000Z-5f3a9c1e.jsonl\n  bt_navigator replay --explain flights",
		Args:    needsFiles(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !explain {
				return serveRecording(cmd, args[0], at)
			}
			lines, err := record.Explain(args[0])
			for _, line := range lines {
				fmt.Fprintln(cmd.OutOrStdout(), line)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&explain, "explain", false, "print why the goal ended as it did, or why a folder's goals failed")
	cmd.Flags().Var(&at, "web", "serve the view on `[HOST:]PORT`; port 0 picks a free one")
	cmd.MarkFlagsMutuallyExclusive("explain", "web")
	return cmd
}

func serveRecording(cmd *cobra.Command, path string, at address) error {
	recording, err := record.ReadFile(path)
	if err != nil {
		return err
	}
	interrupted, stop := signal.NotifyContext(cmd.Context(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	server, err := web.Listen(at.String(), new(web.History))
	if err != nil {
		return err
	}
	server.Replay(recording.Run, recording.Events())
	fmt.Fprintf(cmd.OutOrStdout(), "The replay is at %s (Ctrl-C ends it)\n", server.URL())
	<-interrupted.Done()
	return server.Close()
}
