package nav2

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var errCodeAbsent = errors.New("the error code is not among error_codes_to_check")

func (c catalog) errorConditions() error {
	return errors.Join(
		bt.RegisterCondition(c.registry, "AreErrorCodesPresent", "Succeeds if an error code is one of a list.",
			func(n *bt.Node) (*areErrorCodesPresent, error) { return &areErrorCodesPresent{node: n}, nil }),
		c.wouldRecoveryHelp("WouldAControllerRecoveryHelp", "controller",
			nav2_msgs.FollowPathResultUnknown, nav2_msgs.FollowPathResultPatienceExceeded,
			nav2_msgs.FollowPathResultFailedToMakeProgress, nav2_msgs.FollowPathResultNoValidControl),
		c.wouldRecoveryHelp("WouldAPlannerRecoveryHelp", "planner",
			nav2_msgs.ComputePathToPoseResultUnknown, nav2_msgs.ComputePathToPoseResultTimeout, nav2_msgs.ComputePathToPoseResultNoValidPath,
			nav2_msgs.ComputePathThroughPosesResultUnknown, nav2_msgs.ComputePathThroughPosesResultTimeout, nav2_msgs.ComputePathThroughPosesResultNoValidPath),
		c.wouldRecoveryHelp("WouldARouteRecoveryHelp", "route server",
			nav2_msgs.ComputeRouteResultUnknown, nav2_msgs.ComputeRouteResultTimeout, nav2_msgs.ComputeRouteResultNoValidRoute),
		c.wouldRecoveryHelp("WouldASmootherRecoveryHelp", "smoother",
			nav2_msgs.SmoothPathResultUnknown, nav2_msgs.SmoothPathResultTimeout,
			nav2_msgs.SmoothPathResultSmoothedPathInCollision, nav2_msgs.SmoothPathResultFailedToSmoothPath),
	)
}

type areErrorCodesPresent struct {
	Code  bt.In[uint16] `port:"error_code" help:"the code; no value is 0"`
	Codes bt.In[[]int]  `port:"error_codes_to_check" help:"codes to look for, as a;b;c"`

	node *bt.Node
}

func (a *areErrorCodesPresent) Tick() (bt.Status, error) {
	var code uint16
	var codes []int
	if err := cmp.Or(optional(&a.Code, &code), required(&a.Codes, &codes)); err != nil {
		return unreadable(a.node, err)
	}
	return verdict(a.node, slices.Contains(codes, int(code)), errCodeAbsent)
}

func (c catalog) wouldRecoveryHelp(id, server string, codes ...uint16) error {
	help := fmt.Sprintf("Succeeds if the %s failed in a way that a recovery may cure: codes %v.", server, codes)
	incurable := fmt.Errorf("the %s has no error that a recovery would cure", server)
	return bt.RegisterCondition(c.registry, id, help, func(n *bt.Node) (*wouldRecoveryHelp, error) {
		return &wouldRecoveryHelp{node: n, curable: codes, incurable: incurable}, nil
	})
}

type wouldRecoveryHelp struct {
	Code    bt.In[uint16] `port:"error_code" help:"the code; no value is 0"`
	Ignored bt.In[[]int]  `port:"error_codes_to_check" help:"ignored, as in Nav2"`

	node      *bt.Node
	curable   []uint16
	incurable error
}

func (w *wouldRecoveryHelp) Tick() (bt.Status, error) {
	code, err := w.Code.GetOr(0)
	if err != nil {
		return bt.Failure, err
	}
	return verdict(w.node, slices.Contains(w.curable, code), w.incurable)
}
