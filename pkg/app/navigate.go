package app

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/pkg/navigator"
)

// navigate is the lifecycle node, until the process is asked to end.
func (a *app) navigate(cmd *cobra.Command) (err error) {
	d, err := a.distro()
	if err != nil {
		return err
	}
	config := a.navigatorConfig(true)
	if _, err := a.openPlugins(config.Plugins); err != nil { // now, and not only at configure
		return err
	}
	s := a.newSession(cmd)
	defer func() { err = errors.Join(err, s.close()) }()
	node, err := s.connect("bt_navigator", d)
	if err != nil {
		return err
	}
	config.Node, config.Watchers = node, append(a.monitors.forNavigator(), s.commonWatchers()...)
	var failure error
	config.OnAutostartFailed = func(err error) {
		failure = fmt.Errorf("autostart_node cannot activate the navigator: %w", err)
		s.askToStop()
	}
	nav, err := navigator.New(config)
	if err != nil {
		return err
	}
	if err := s.watch(nav.Host()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, nav.Host().Close()) }() // after a panic, the lifecycle may not have got there
	started := fmt.Sprintf("Started for %s on %s", d, a.config.Driver)
	if !node.Parameters().Overridden("autostart_node") {
		started += "; waiting for a lifecycle manager (autostart_node does without one)"
	}
	node.Logger().Info(started)
	err = s.drive(func() { nav.Stop(s.finish) })
	return errors.Join(failure, err)
}
