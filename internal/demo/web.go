package demo

import "github.com/bt-navigator/bt_navigator/internal/monitor/web"

const usualWebAddress = "127.0.0.1:8080"

// listenWeb serves the web view at an address, or on any port of loopback if that is taken.
func listenWeb(address string) (*web.Server, error) {
	if server, err := web.Listen(address, new(web.History)); err == nil {
		return server, nil
	}
	return web.Listen("127.0.0.1:0", new(web.History))
}
