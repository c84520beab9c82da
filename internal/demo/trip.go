package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/sim"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// progressPeriod is the time between the lines that tell a pipe how far the robot is.
const progressPeriod = 3 * time.Second

type tripHandle = rosaction.Handle[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]

// crossTheBuilding sends the demo's goal as any client would, and says how it was reached.
func (s *stage) crossTheBuilding(ctx context.Context) (summary string, err error) {
	env := rosaction.NewHost(rosaction.HostConfig{Distro: s.distro, Connect: func() (*ros.Node, error) { return s.onlooker, nil }})
	defer func() { err = errors.Join(err, env.Close()) }()
	client, err := rosaction.ClientOf(env.Env, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose")
	if err != nil {
		return "", err
	}
	goal := nav2_msgs.NewNavigateToPoseGoal()
	goal.Pose.Header.FrameID, goal.Pose.Pose.Position = sim.MapFrame, geometry_msgs.Point{X: 7.1, Y: 1}
	handle := client.Send(&goal, rosaction.GoalOptions{Timeout: startPatience})
	outcome, err := s.followTrip(ctx, handle)
	switch {
	case err != nil:
		return "", err
	case outcome.Err != nil:
		return "", fmt.Errorf("the goal was not reached: %w", outcome.Err)
	case outcome.Stage != rosaction.GoalSucceeded:
		return "", fmt.Errorf("the goal was not reached: it was %s", outcome.Stage)
	}
	trip := s.sight.trip
	return fmt.Sprintf("Reached the goal in %.0f s, after %s.", trip.NavigationTime.Std().Seconds(), recoveries(trip)), nil
}

// followTrip keeps the goal's latest feedback in sight until the goal ends.
func (s *stage) followTrip(ctx context.Context, handle *tripHandle) (outcome rosaction.Outcome[nav2_msgs.NavigateToPoseResult], err error) {
	if !s.screen.Live() {
		var report *loop.Timer
		report = s.loop.After(progressPeriod, func() {
			report.Reset(progressPeriod)
			if s.sight.underWay() {
				s.view.Print("Robot at " + s.sight.position() + ", " + s.sight.progress())
			}
		})
		defer report.Stop()
	}
	err = s.await(ctx, demoLimit, "the goal's result", func() (ended bool) {
		if feedback := handle.Feedback(); feedback != nil {
			s.sight.trip = *feedback
		}
		outcome, ended = handle.Outcome()
		return ended
	})
	return outcome, err
}

func recoveries(trip nav2_msgs.NavigateToPoseFeedback) string {
	if trip.NumberOfRecoveries == 1 {
		return "1 recovery"
	}
	return fmt.Sprintf("%d recoveries", trip.NumberOfRecoveries)
}
