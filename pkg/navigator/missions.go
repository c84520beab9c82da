package navigator

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/served"
)

// A mission runs while a navigator serves its goal, so missions have a configured state of their own: an executor,
// a Host, nodes and watchers. To their trees, the navigators are servers like any other.

// ofRole returns the missions among actions, or else the navigators.
func ofRole(actions []served.Action, mission bool) []served.Action {
	return slices.DeleteFunc(slices.Clone(actions), func(a served.Action) bool { return a.Mission != mission })
}

func (c *configured) addMissions(config Config, missions []served.Action) error {
	if len(missions) == 0 {
		return nil
	}
	m := &configured{node: c.node, params: c.params, health: c.health, env: c.env.Missions()}
	c.missions = m
	registry, err := config.registryWith(m.env.Env, m.params.extraNodes)
	if err != nil {
		return err
	}
	if _, err := m.open(config, registry, missions); err != nil {
		return err
	}
	c.executor.Lead(m.executor)
	var servers, clients []string
	for _, n := range c.navigators {
		servers = append(servers, n.action)
	}
	for _, mission := range missions {
		clients = append(clients, mission.NavigatingServers...)
	}
	servers, serversErr := fullNames(c.node, servers)
	clients, clientsErr := fullNames(c.node, clients)
	m.env.SetNavigators(served.Navigators{Servers: servers, Clients: clients, Running: c.executor.Busy})
	return errors.Join(serversErr, clientsErr)
}

func (c *configured) addAllServed(actions []served.Action, library *library, config Config) error {
	for _, action := range actions {
		if err := c.addServed(action, library, config); err != nil {
			return fmt.Errorf("%s: %w", action.Name, err)
		}
	}
	return nil
}
