//go:build cgo

package soak

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// A countingDriver counts the endpoints that are open, and the calls that are neither answered nor forgotten.
type countingDriver struct {
	ros.Driver
	endpoints, calls atomic.Int64
}

func (d *countingDriver) Open(p ros.Participant) (ros.Transport, error) {
	transport, err := d.Driver.Open(p)
	return countingTransport{transport, d}, err
}

// hold adds one to count, until the first call of release.
func hold(count *atomic.Int64) (release func()) {
	count.Add(1)
	return sync.OnceFunc(func() { count.Add(-1) })
}

type countingTransport struct {
	ros.Transport
	driver *countingDriver
}

type counted struct {
	endpoint io.Closer
	release  func()
}

func (t countingTransport) count(endpoint io.Closer) counted {
	return counted{endpoint, hold(&t.driver.endpoints)}
}

func (c counted) Close() error {
	c.release()
	return c.endpoint.Close()
}

type countedPublisher struct {
	ros.RawPublisher
	counted counted
}

func (p countedPublisher) Close() error { return p.counted.Close() }

func (t countingTransport) Advertise(topic ros.Topic) (ros.RawPublisher, error) {
	p, err := t.Transport.Advertise(topic)
	return countedPublisher{p, t.count(p)}, err
}

type countedSubscription struct {
	ros.RawSubscription
	counted counted
}

func (s countedSubscription) Close() error { return s.counted.Close() }

func (t countingTransport) Subscribe(topic ros.Topic, delivery ros.Delivery, onMessage func([]byte)) (ros.RawSubscription, error) {
	s, err := t.Transport.Subscribe(topic, delivery, onMessage)
	return countedSubscription{s, t.count(s)}, err
}

func (t countingTransport) Serve(service ros.Service, onRequest func([]byte, func([]byte) error)) (io.Closer, error) {
	s, err := t.Transport.Serve(service, onRequest)
	return t.count(s), err
}

type countedClient struct {
	ros.RawClient
	counted counted
	calls   *atomic.Int64
}

func (c countedClient) Close() error { return c.counted.Close() }

func (t countingTransport) Dial(service ros.Service, onServersChanged func()) (ros.RawClient, error) {
	c, err := t.Transport.Dial(service, onServersChanged)
	return countedClient{c, t.count(c), &t.driver.calls}, err
}

func (c countedClient) Call(request []byte, onResponse func([]byte)) (func(), error) {
	release := hold(c.calls)
	forget, err := c.RawClient.Call(request, func(response []byte) {
		release()
		onResponse(response)
	})
	if err != nil {
		release()
		return nil, err
	}
	return func() {
		release()
		forget()
	}, nil
}
