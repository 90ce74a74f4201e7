package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/strake-dev/strake/plugins/provider"
)

// A ledger is a file of claims by name. It stands for the system outside the build.
type ledger struct {
	path string
	mu   sync.Mutex // handlers may run at the same time
}

func (l *ledger) read() (map[string]claim, error) {
	claims := map[string]claim{}
	text, err := os.ReadFile(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return claims, nil
	} else if err != nil {
		return nil, err
	}
	return claims, json.Unmarshal(text, &claims)
}

func (l *ledger) edit(dryRun bool, change func(claims map[string]claim) provider.Diagnostics) provider.Diagnostics {
	l.mu.Lock()
	defer l.mu.Unlock()
	claims, err := l.read()
	if err != nil {
		return provider.FromError(err)
	}
	if found := change(claims); found != nil || dryRun {
		return found
	}
	text, err := json.MarshalIndent(claims, "", "  ")
	if err == nil {
		err = os.WriteFile(l.path+".new", text, 0o644)
	}
	if err == nil {
		err = os.Rename(l.path+".new", l.path)
	}
	return provider.FromError(err)
}
