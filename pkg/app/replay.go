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
		Use:   "replay FILE",
		Short: "Show or explain the recording of a goal",
		Long: "replay serves a file from --record in the web view, until Ctrl-C.\n" +
			"With --explain it prints why the goal ended as it did, and exits.",
		Example: "  bt_navigator replay --explain flights/20261231T101500.000Z-5f3a9c1e.jsonl",
		Args:    needsFiles(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			recording, err := record.ReadFile(args[0])
			if err != nil {
				return err
			}
			if !explain {
				return serveRecording(cmd, recording, at)
			}
			for _, line := range recording.Explain() {
				fmt.Fprintln(cmd.OutOrStdout(), line)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&explain, "explain", false, "print why the goal ended as it did")
	cmd.Flags().Var(&at, "web", "serve the view on `[HOST:]PORT`; port 0 picks a free one")
	cmd.MarkFlagsMutuallyExclusive("explain", "web")
	return cmd
}

func serveRecording(cmd *cobra.Command, recording *record.Recording, at address) error {
	interrupted, stop := signal.NotifyContext(cmd.Context(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	server, err := web.Listen(at.String())
	if err != nil {
		return err
	}
	server.Replay(recording.Run, recording.Events)
	fmt.Fprintf(cmd.OutOrStdout(), "The replay is at %s (Ctrl-C ends it)\n", server.URL())
	<-interrupted.Done()
	return server.Close()
}
