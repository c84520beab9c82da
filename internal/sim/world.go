package sim

import "time"

const (
	cartTrigger = 1.0 // how near the robot comes before the cart is pushed into its way, in metres
	cartStay    = 6 * time.Second
	sensorRange = 2.0 // metres
)

type cartStage uint8

const (
	cartComing cartStage = iota
	cartInDoor
	cartGone
)

// A world is the building and its one surprise: when the robot first nears the
// door, a cart blocks it for a while.
type world struct {
	cart       box
	stage      cartStage
	stayed     time.Duration
	door       door
	open, shut floor
}

func newWorld(withCart bool) *world {
	w := &world{cart: box{3.8, 2.2, 4.4, 3}, open: building()}
	w.shut = append(building(), w.cart)
	if !withCart {
		w.stage = cartGone
	}
	return w
}

// advance lets one step pass, and reports whether the doorway was blocked or freed.
func (w *world) advance(robot point) (changed bool) {
	before := w.blocked()
	w.door.advance()
	switch w.stage {
	case cartComing:
		if w.cart.distance(robot) < cartTrigger {
			w.stage = cartInDoor
		}
	case cartInDoor:
		if w.stayed += step; w.stayed >= cartStay {
			w.stage = cartGone
		}
	}
	return w.blocked() != before
}

func (w *world) blocked() bool { return w.stage == cartInDoor || !w.door.isOpen() }

// floor returns things as they are.
func (w *world) floor() floor { return w.floorWith(w.blocked()) }

func (w *world) floorWith(block bool) floor {
	if block {
		return w.shut
	}
	return w.open
}

// A costmap is the robot's belief about the world. Out of its sensor's range it
// keeps what it last saw, until it is cleared.
type costmap struct {
	world     *world
	seesBlock bool
}

func (c *costmap) sense(robot point) {
	if c.world.cart.distance(robot) <= sensorRange {
		c.seesBlock = c.world.blocked()
	}
}

// clear forgets all but what the sensor sees now.
func (c *costmap) clear(robot point) {
	c.seesBlock = false
	c.sense(robot)
}

func (c *costmap) floor() floor { return c.world.floorWith(c.seesBlock) }
