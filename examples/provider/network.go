package main

import (
	"context"
	"fmt"
	"net/netip"

	"github.com/strake-dev/strake/plugins/provider"
)

type header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name   string            `json:"name"`
		Labels map[string]string `json:"labels,omitempty"`
	} `json:"metadata"`
}

type network struct {
	header
	Spec struct {
		Prefix netip.Prefix `json:"prefix"`
	} `json:"spec"`
}

func (inv *inventory) network(name string) (network, bool) {
	for _, n := range inv.networks {
		if n.Metadata.Name == name {
			return n, true
		}
	}
	return network{}, false
}

func readNetwork(_ context.Context, inv *inventory, request provider.Request) (any, provider.Diagnostics) {
	var wanted header
	if found := request.Object.Decode(&wanted); found != nil {
		return nil, found
	}
	n, exists := inv.network(wanted.Metadata.Name)
	if !exists {
		return nil, provider.NotFound(fmt.Sprintf("network %q", wanted.Metadata.Name))
	}
	return n, nil
}

// listNetworks leaves request.Selector to strake. A provider with much to list would pass it on.
func listNetworks(_ context.Context, inv *inventory, _ provider.Request) ([]any, provider.Diagnostics) {
	var all []any
	for _, n := range inv.networks {
		all = append(all, n)
	}
	return all, nil
}
