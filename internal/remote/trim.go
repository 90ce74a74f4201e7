package remote

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maxCacheSize = 2 << 30
	maxIdleTime  = 30 * 24 * time.Hour

	// settleTime covers the moment between making an item and locking or renaming it.
	settleTime = time.Minute
)

// trim removes what killed runs left, what has long been idle, and then the least
// recently used items until the rest fit. Whatever resists is left for next time.
func (c *cache) trim(now time.Time) {
	entries, _ := os.ReadDir(c.dir())
	sizes := map[string]int64{} // of the items that can be used
	records := map[string][]string{}
	var items []fs.FileInfo
	for _, entry := range entries {
		path := filepath.Join(c.dir(), entry.Name())
		if strings.HasPrefix(entry.Name(), recordPrefix) {
			r, ok := readRecord(path)
			if _, err := os.Lstat(filepath.Join(c.dir(), r.Tree)); !ok || err != nil {
				os.Remove(path)
				continue
			}
			sizes[r.Tree], records[r.Tree] = r.Size, append(records[r.Tree], path)
		} else if info, err := entry.Info(); err == nil {
			items = append(items, info)
			if strings.HasPrefix(info.Name(), filePrefix) {
				sizes[info.Name()] = info.Size()
			}
		}
	}

	slices.SortFunc(items, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, item := range items {
		size, usable := sizes[item.Name()]
		idle := now.Sub(item.ModTime())
		unwanted := !usable && idle > settleTime || idle > maxIdleTime || usable && total+size > c.maxSize
		if !unwanted || !c.remove(item) {
			total += size
			continue
		}
		for _, path := range records[item.Name()] {
			os.Remove(path)
		}
	}
}

// remove spares a tree that some run is using, and anything that the cache did not make.
func (c *cache) remove(item fs.FileInfo) bool {
	name := item.Name()
	path := filepath.Join(c.dir(), name)
	if !strings.HasPrefix(name, treePrefix) {
		return (strings.HasPrefix(name, filePrefix) || strings.HasPrefix(name, ".strake-")) && os.Remove(path) == nil
	}
	t := &tree{dir: path, lock: treeLock(path)}
	if locked, _ := t.lock.TryLock(); !locked {
		return false
	}
	defer t.release()
	return os.RemoveAll(t.files()) == nil // while no one can start to use them
}
