// Package monitor feeds the web view and the flight recorder from one account of each run.
package monitor

import (
	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/monitor/record"
	"github.com/bt-navigator/bt_navigator/internal/monitor/scene"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/internal/monitor/web"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Config describes a Monitor.
type Config struct {
	Loop *loop.Loop
	Log  *zap.Logger

	Node     *ros.Node          // nil if there is no robot to show
	Settings rosaction.Settings // for its frames
	TF       *tf.Listener       // as in scene.Config

	Web         *web.Server // nil for none; the caller closes it, after the Monitor
	RecordDir   string      // empty for none
	RecordLimit int64       // as in record.Config
}

// A Monitor belongs to the loop.
type Monitor struct {
	config   Config
	scene    *scene.Scene     // may be nil
	recorder *record.Recorder // may be nil
	taps     []*trace.Tap
}

// Open fails if nothing can be recorded in the folder.
func Open(config Config) (m *Monitor, err error) {
	m = &Monitor{config: config}
	if config.RecordDir != "" {
		if m.recorder, err = record.Open(record.Config{Dir: config.RecordDir, Limit: config.RecordLimit, Log: config.Log}); err != nil {
			return nil, err
		}
	}
	if config.Node == nil {
		return m, nil
	}
	m.scene = scene.New(scene.Config{
		Node: config.Node, GlobalFrame: config.Settings.GlobalFrame, BaseFrame: config.Settings.RobotBaseFrame,
		TF: config.TF, Recorded: m.recorder != nil,
	})
	if config.Web != nil {
		config.Web.ShowScene(m.scene)
	}
	return m, nil
}

// A Watcher is a runner.Watcher. It is closed with its Monitor.
type Watcher struct {
	*trace.Tap
	web *web.Server
}

// Watch returns a Watcher for the runs that use env. Those of missions overlap the others.
func (m *Monitor) Watch(env *rosaction.Env, missions bool) Watcher {
	config := trace.TapConfig{Loop: m.config.Loop, Env: env, Missions: missions, Publish: m.publish}
	if m.scene != nil {
		config.World = m.scene
	}
	tap := trace.NewTap(config)
	m.taps = append(m.taps, tap)
	return Watcher{tap, m.config.Web}
}

func (m *Monitor) publish(journal *trace.Journal) {
	if m.config.Web != nil {
		m.config.Web.Add(journal)
	}
	if m.recorder != nil {
		m.recorder.Add(journal)
	}
}

// TreeLoaded shows the first tree that is loaded, until there is a run.
func (w Watcher) TreeLoaded(navigator string, tree *bt.Tree) {
	if w.web != nil {
		w.web.ShowUntilARun(trace.Run{Navigator: navigator, Tree: trace.Outline(tree)})
	}
}

// Close ends the runs and finishes the files.
func (m *Monitor) Close() {
	for _, tap := range m.taps {
		_ = tap.Close() // never fails
	}
	if m.scene != nil {
		m.scene.Close()
	}
	if m.recorder != nil {
		m.recorder.Close()
	}
}
