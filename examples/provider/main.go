// Command provider is a small address manager that needs no network. It shows
// each part of the provider SDK: see docs/providers.md.
package main

import (
	"context"
	"os"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/strake-dev/strake/plugins/provider"
)

func main() {
	ipam := provider.Provider[*inventory]{
		Name:         "ipam",
		Version:      "v1.0.0",
		ConfigSchema: configSchema,
		Configure:    configure,
		DataSources: map[string]provider.DataSource[*inventory]{
			"ipam_network": {Read: readNetwork, Timeout: 5 * time.Second},
		},
		ListDataSources: map[string]provider.ListDataSource[*inventory]{
			"ipam_network": {List: listNetworks},
		},
		Resources: map[string]provider.Resource[*inventory]{
			"ipam_claim": {
				Schema:   claimSchema,
				Read:     readClaim,
				Create:   saveClaim,
				Update:   updateClaim,
				Delete:   deleteClaim,
				Timeouts: provider.Timeouts{Read: 5 * time.Second, Default: 30 * time.Second},
			},
		},
	}
	ipam.Main()
}

const configSchema = `
type: object
required: [networks]
properties:
  networks: {type: string, description: The file that lists the networks.}
  claims: {type: string, default: claims.json, description: The file in which claims are kept.}
`

// An inventory is the client that every handler is given.
type inventory struct {
	networks []network
	ledger   ledger
}

// configure gets a configuration that is valid, and has its defaults.
func configure(_ context.Context, object provider.Object) (*inventory, provider.Diagnostics) {
	var config struct{ Networks, Claims string }
	if found := object.Decode(&config); found != nil {
		return nil, found
	}
	inv := &inventory{ledger: ledger{path: config.Claims}}
	text, err := os.ReadFile(config.Networks)
	if err == nil {
		err = yaml.UnmarshalStrict(text, &inv.networks)
	}
	if err != nil {
		return nil, provider.Errorf("networks", "%w", err)
	}
	return inv, nil
}
