package main

import (
	"context"
	"fmt"
	"net/netip"

	"github.com/strake-dev/strake/plugins/provider"
)

// A claim made while host could be below 10 can still be updated, if it keeps its host.
const claimSchema = `
type: object
required: [spec]
properties:
  spec:
    type: object
    required: [network, host]
    properties:
      network:
        type: string
        x-kubernetes-validations:
        - {rule: self == oldSelf, message: a claim cannot move to another network}
      host: {type: integer, minimum: 10, maximum: 254}
`

// A claim holds one address of a network.
type claim struct {
	header
	Spec struct {
		Network string `json:"network"`
		Host    int    `json:"host"`
	} `json:"spec"`
	Status struct {
		Address netip.Addr `json:"address"`
	} `json:"status"`
}

func readClaim(_ context.Context, inv *inventory, request provider.Request) (any, provider.Diagnostics) {
	var wanted header
	if found := request.Object.Decode(&wanted); found != nil {
		return nil, found
	}
	claims, err := inv.ledger.read()
	if err != nil {
		return nil, provider.FromError(err)
	}
	c, exists := claims[wanted.Metadata.Name]
	if !exists {
		return nil, provider.NotFound(fmt.Sprintf("claim %q", wanted.Metadata.Name))
	}
	return c, nil
}

// saveClaim checks and answers alike in a dry run. Only the ledger's write is left out.
func saveClaim(_ context.Context, inv *inventory, request provider.Request) (any, provider.Diagnostics) {
	var c claim
	if found := request.Object.Decode(&c); found != nil {
		return nil, found
	}
	if request.Scope == provider.NamespaceScope {
		return nil, provider.Errorf("metadata.namespace", "a claim has no namespace")
	}
	n, exists := inv.network(c.Spec.Network)
	if !exists {
		return nil, provider.Errorf("spec.network", "there is no network %q", c.Spec.Network)
	}
	c.Status.Address = n.Spec.Prefix.Masked().Addr()
	for range c.Spec.Host {
		c.Status.Address = c.Status.Address.Next()
	}
	if !n.Spec.Prefix.Contains(c.Status.Address) {
		return nil, provider.Errorf("spec.host", "%s has no host %d", n.Spec.Prefix, c.Spec.Host)
	}

	return c, inv.ledger.edit(request.DryRun, func(claims map[string]claim) provider.Diagnostics {
		for name, other := range claims {
			if name != c.Metadata.Name && other.Status.Address == c.Status.Address {
				return provider.Errorf("spec.host", "%s belongs to %q", c.Status.Address, name)
			}
		}
		claims[c.Metadata.Name] = c
		return nil
	})
}

func updateClaim(ctx context.Context, inv *inventory, request provider.Request) (any, provider.Diagnostics) {
	var old claim
	if found := request.OldObject.Decode(&old); found != nil {
		return nil, found
	}
	answer, found := saveClaim(ctx, inv, request)
	if c, saved := answer.(claim); saved && c.Status != old.Status {
		found = append(found, provider.Warnf("spec.host", "clients may still be using %s", old.Status.Address)...)
	}
	return answer, found
}

func deleteClaim(_ context.Context, inv *inventory, request provider.Request) provider.Diagnostics {
	var c header
	if found := request.Object.Decode(&c); found != nil {
		return found
	}
	return inv.ledger.edit(request.DryRun, func(claims map[string]claim) provider.Diagnostics {
		delete(claims, c.Metadata.Name)
		return nil
	})
}
