package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/executor"
	"github.com/bt-navigator/bt_navigator/internal/monitor/terminal"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// runNodeName differs from the navigator's, since a tree that is run on its own often sends it goals.
const runNodeName = "bt_runner"

// A treeJob is the run command at work.
type treeJob struct {
	*session
	options  runOptions
	env      *rosaction.Host
	executor *executor.Executor
	tree     *executor.Tree
	watchers navigator.Watchers

	job     executor.Job
	outcome runner.Outcome
	err     error // why the tree never ran, or the robot may not have stopped
}

// Now makes the job the tree's clock: ROS time, if there is a ROS node.
func (j *treeJob) Now() time.Time {
	if j.node != nil {
		return j.node.Clock().Now()
	}
	return j.loop.Now()
}

func (j *treeJob) load() error {
	if err := j.prepareEnv(); err != nil {
		return err
	}
	kit, err := j.app.toolkit(j.env.Env, j.node, true)
	if err != nil {
		return err
	}
	if j.tree, err = j.build(kit); err != nil {
		return err
	}
	if err := j.setEntries(); err != nil {
		return err
	}
	if j.node != nil {
		if err := j.executor.OfferPause(j.node); err != nil {
			return err
		}
	}
	host := navigator.Host{Loop: j.loop, Log: j.log, Env: j.env.Env, Node: j.node}
	factories := slices.Concat([]navigator.WatcherFactory{navigator.TreeLog}, j.app.monitors.forRun(), j.commonWatchers())
	if j.options.live {
		factories = append(factories, func(navigator.Host) (runner.Watcher, error) { return terminal.NewView(j.screen, j.loop, nil), nil })
	}
	j.watchers, err = navigator.OpenWatchers(host, factories)
	j.watchers.TreeLoaded("", j.tree.Tree)
	j.executor.Watch(j.watchers...)
	return err
}

func (j *treeJob) prepareEnv() error {
	d, err := j.app.distro()
	if err != nil {
		return err
	}
	settings := rosaction.DefaultSettings()
	if len(j.app.rosArgs.Overrides) > 0 {
		node, err := j.connect(runNodeName, d)
		if err != nil {
			return err
		}
		if settings, err = navigator.ReadSettings(node); err != nil {
			return err
		}
	}
	period := cmp.Or(j.options.period, settings.LoopDuration)
	settings.LoopDuration = min(settings.LoopDuration, period) // a slow rate need not hold goals back
	connect := func() (*ros.Node, error) {
		node, err := j.connect(runNodeName, d)
		if err == nil {
			err = j.watch(j.env)
		}
		return node, err
	}
	j.env = rosaction.NewHost(rosaction.HostConfig{Distro: d, Connect: connect, Settings: settings, Log: j.log})
	j.executor = executor.New(executor.Config{Loop: j.loop, Log: j.log, Host: j.env, Period: period, ServerWait: j.options.serverWait})
	return nil
}

func (j *treeJob) build(kit *toolkit) (*executor.Tree, error) {
	doc, err := btxml.ReadFile(j.options.file, kit.Files)
	if err != nil {
		return nil, err
	}
	options := kit.Options
	options.Clock, options.Main = j, j.options.tree
	return j.executor.Build(kit.Registry, doc, options)
}

// setEntries comes after the tree has given the keys their types, so that a bad value shows before anything moves.
func (j *treeJob) setEntries() error {
	known := j.tree.KnownKeys()
	for _, e := range j.options.entries {
		if err := j.tree.SetText(e.key, e.text); err != nil {
			return fmt.Errorf("--set %s: %w", e.key, err)
		}
		if slices.Contains(known, strings.TrimPrefix(e.key, "@")) {
			continue
		}
		warning := fmt.Sprintf("--set %s: the main tree names no such key", e.key)
		if closest, ok := diag.Suggest(e.key, known); ok {
			warning += fmt.Sprintf(": did you mean %q?", closest)
		}
		j.log.Warn(warning)
	}
	return nil
}

func (j *treeJob) start() {
	began := j.loop.Now()
	j.job = executor.Job{
		Tree: j.tree, Name: j.options.file,
		Ready: func() error { return j.warmUp(j.loop.Now().Sub(began)) },
		Done: func(outcome runner.Outcome, err error) {
			j.outcome, j.err = outcome, err
			j.env.Drain(j.finish)
		},
	}
	j.executor.Submit(&j.job)
}

func (j *treeJob) stop() { j.job.Cancel(j.executor) }

func (j *treeJob) close() error {
	if j.tree != nil {
		j.tree.Close()
	}
	errs := []error{j.watchers.Close()}
	if j.env != nil {
		errs = append(errs, j.env.Close())
	}
	return errors.Join(append(errs, j.session.close())...)
}

// result prints how the tree ended, and returns the exit status or the error.
func (j *treeJob) result() error {
	var status error
	switch j.outcome.Verdict {
	case runner.Succeeded:
		fmt.Fprintln(j.stdout, "SUCCESS")
	case runner.Failed:
		fmt.Fprintln(j.stdout, "FAILURE:", diag.Printable(j.outcome.Explain()))
		status = exitFailure
	case runner.Aborted:
		fmt.Fprintln(j.stdout, "ABORTED:", diag.Printable(j.outcome.Explain()))
		status = exitFailure
	case runner.Canceled:
		fmt.Fprintln(j.stdout, "HALTED")
		status = exitInterrupted
	default:
		return errors.Join(j.outcome.Reason, j.err)
	}
	return cmp.Or(j.err, status)
}
