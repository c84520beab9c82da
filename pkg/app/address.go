package app

import (
	"cmp"
	"errors"
	"math"
	"net"
	"strconv"
	"strings"
)

// loopback is where monitors listen unless the user names a host.
const loopback = "127.0.0.1"

// An address is a flag's [HOST:]PORT. The zero value is off.
type address struct {
	host string
	port int // 0 picks a free one
}

func (a *address) Set(text string) (err error) {
	host, port := "", text
	if strings.Contains(text, ":") {
		host, port, err = net.SplitHostPort(text)
	}
	number, notAPort := strconv.ParseUint(port, 10, 16)
	if err != nil || notAPort != nil {
		return errors.New("write a port up to " + strconv.Itoa(math.MaxUint16) + ", or HOST:PORT")
	}
	*a = address{host: cmp.Or(host, loopback), port: int(number)}
	return nil
}

func (a *address) String() string {
	if !a.isSet() {
		return ""
	}
	return net.JoinHostPort(a.host, strconv.Itoa(a.port))
}

func (*address) Type() string { return "address" }

func (a *address) isSet() bool { return a.host != "" }
