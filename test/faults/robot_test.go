//go:build cgo

package faults

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// testDistro is the first whose results carry a reason.
const testDistro = distro.Jazzy

type navigation = rosaction.Handle[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]

// A robot is a process that plays some of the navigator's peers. Each part adds its commands.
type robot struct {
	*fakenav2.Nav2
	node     *ros.Node
	commands map[string]func(args []string)
}

// playRobot takes the names of its parts, and --ros-args.
func playRobot(args []string) error {
	rosArgs, parts, err := ros.ParseArgs(args)
	if err != nil {
		return err
	}
	l := loop.New()
	node, err := ros.NewNode(ros.Config{
		Name: "robot", Distro: testDistro, Args: rosArgs, Driver: fastdds.Driver{}, Loop: l, Log: ros.NewConsoleLog(os.Stderr), Bare: true,
	})
	if err != nil {
		return err
	}
	r := &robot{Nav2: fakenav2.New(node), node: node, commands: map[string]func([]string){}}
	r.Report = func(words ...any) { fmt.Println(words...) }
	known := map[string]func(){
		"caller": r.call, "planner": r.ServePlanner, "localiser": r.localise, "controller": r.control, "costmap": func() { r.ServeCostmap("clear") },
	}
	for _, part := range parts {
		known[part]()
	}
	fmt.Println("ready")
	ctx, quit := context.WithCancel(context.Background())
	r.commands["echo"] = func([]string) { fmt.Println("echo") }
	go func() {
		defer quit()
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			words := strings.Split(lines.Text(), "\t")
			l.Post(func() { r.commands[words[0]](words[1:]) })
		}
	}()
	l.Run(ctx)
	return node.Close()
}

// every calls step with 1, 2, 3 and so on, until it returns false. Late steps are made up for.
func (r *robot) every(period time.Duration, step func(count int) bool) {
	var timer *loop.Timer
	start, count := r.node.Loop().Now(), 0
	timer = r.node.Loop().After(period, func() {
		if count++; step(count) {
			timer.ResetAt(start.Add(time.Duration(count+1) * period))
		}
	})
}

// call sends navigation goals, and reports their results and each second's first feedback.
func (r *robot) call() {
	env := rosaction.NewHost(rosaction.HostConfig{
		Distro: testDistro, Connect: func() (*ros.Node, error) { return r.node, nil }, Settings: rosaction.Settings{CancelTimeout: patience},
	})
	client := fakenav2.Must(rosaction.ClientOf(env.Env, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose"))
	r.commands["navigate"] = func(args []string) {
		goal := &nav2_msgs.NavigateToPoseGoal{BehaviorTree: args[1]}
		goal.Pose.Header.FrameID, goal.Pose.Pose.Position.X = "map", fakenav2.Must(strconv.ParseFloat(args[0], 64))
		handle := client.Send(goal, rosaction.GoalOptions{Timeout: patience, Stationary: true})
		r.commands["cancel"] = func([]string) { handle.Release() }
		r.follow(handle)
	}
}

func (r *robot) follow(handle *navigation) {
	second := int32(-1)
	r.every(20*time.Millisecond, func(int) bool {
		if f := handle.Feedback(); f != nil && f.NavigationTime.Sec > second {
			second = f.NavigationTime.Sec
			fmt.Printf("feedback at %d s: x=%.0f remaining=%.0f\n", second, f.CurrentPose.Pose.Position.X, f.DistanceRemaining)
		}
		outcome, ended := handle.Outcome()
		switch {
		case outcome.Err != nil:
			fmt.Println("result missing:", outcome.Err)
		case ended:
			fmt.Printf("result %v: %s\n", outcome.Stage, outcome.Result.ErrorMsg)
		}
		return !ended
	})
}

// control drives until it is told to arrive.
func (r *robot) control() {
	r.ServeController()
	r.commands["arrive"] = func([]string) {
		r.Drive.Succeed(nil)
		fmt.Println("arrived")
	}
	r.commands["flood"] = func([]string) {
		g := r.Drive
		r.every(time.Millisecond, func(count int) bool {
			g.Feedback(&nav2_msgs.FollowPathFeedback{DistanceToGoal: float32(count)})
			if count%1000 == 0 {
				fmt.Println("sent", count)
			}
			return g.Active()
		})
	}
}

// localise keeps the robot at the origin. Told to roam for some seconds, it moves
// map→odom by a metre in the middle of each, and sends odom→base_link at 1 kHz.
func (r *robot) localise() {
	publisher := fakenav2.Must(ros.NewPublisher(r.node, tf2_msgs.TFMessageType(), "/tf", ros.QoS{Depth: 1 << 16}))
	send := func(parent, child string, x int) {
		fakenav2.Must(0, publisher.Publish(&tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{r.Link(parent, child, float64(x))}}))
	}
	roaming := false
	r.every(100*time.Millisecond, func(int) bool {
		if !roaming {
			send("map", "odom", 0)
			send("odom", "base_link", 0)
		}
		return !roaming
	})
	r.commands["roam"] = func(args []string) {
		roaming = true
		steps := 1000 * fakenav2.Must(strconv.Atoi(args[0]))
		r.every(time.Millisecond, func(count int) bool {
			if count%1000 == 500 {
				send("map", "odom", count/1000+1)
			}
			send("odom", "base_link", 0)
			if count == steps {
				fmt.Println("roamed")
			}
			return count < steps
		})
	}
}
