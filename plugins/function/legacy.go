package function

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A legacyPlugin is an executable in the plugin home. It gets its configuration
// as a file, and reads and prints plain documents.
type legacyPlugin struct {
	path, dir string
	args      []string
}

func (o Options) legacy(config *resource.Resource, dir string) (runner, error) {
	path, err := findPlugin(config.Gvk())
	if err != nil {
		return nil, err
	}
	args, err := splitWords(config.Root().Get("argsOneLiner").Text())
	if err != nil {
		return nil, config.Errorf("argsOneLiner", "%w", err)
	}
	if name := config.Root().Get("argsFromFile"); name.Text() != "" {
		root := load.Root{FS: load.Disk{}, Dir: dir, Unrestricted: o.Unrestricted, Display: load.RelativeTo(dir)}
		file, err := root.Load(name.Text())
		if err == nil {
			file, err = yamlio.Decode(file)
		}
		if err != nil {
			return nil, diag.At(name.Pos, err)
		}
		for line := range strings.Lines(file.Text) {
			if arg := strings.TrimLeft(strings.TrimRight(line, "\r\n"), " "); arg != "" {
				args = append(args, arg)
			}
		}
	}
	return legacyPlugin{path, dir, args}, nil
}

func findPlugin(gvk resource.Gvk) (string, error) {
	const hint = "to run a KRM function instead, add the annotation config.kubernetes.io/function"
	relative := filepath.Join(gvk.Group, gvk.Version, strings.ToLower(gvk.Kind), gvk.Kind)
	if !filepath.IsLocal(relative) {
		return "", errors.New("this apiVersion and kind lead outside the plugin home")
	}
	home, found := pluginHome()
	if !found {
		return "", diag.Errorf(diag.Pos{}, "there is no plugin home to hold %s", relative).WithHint("set KUSTOMIZE_PLUGIN_HOME; %s", hint)
	}
	path, err := filepath.Abs(filepath.Join(home, relative))
	if err != nil {
		return "", err
	}
	program, err := runnable(path, path)
	switch {
	case err == nil || exists(path):
		return program, err
	case exists(path + ".so"):
		return "", diag.Errorf(diag.Pos{}, "%s.so is a Go plugin, which only the kustomize that it was compiled with can load", path).
			WithHint("build it as an executable, or as a KRM function")
	}
	return "", diag.Errorf(diag.Pos{}, "there is no plugin at %s", path).WithHint(hint)
}

func pluginHome() (dir string, found bool) {
	below := func(parent string, names ...string) string {
		if parent == "" {
			return ""
		}
		return filepath.Join(parent, filepath.Join(names...), "kustomize", "plugin")
	}
	user, _ := os.UserHomeDir()
	for _, dir := range []string{os.Getenv("KUSTOMIZE_PLUGIN_HOME"), below(os.Getenv("XDG_CONFIG_HOME")), below(user, ".config"), below(user)} {
		if exists(dir) {
			return dir, true
		}
	}
	return "", false
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (p legacyPlugin) run(ctx context.Context, list *krm.List) (*krm.List, error) {
	config, err := list.Config.AsYAML()
	if err != nil {
		return nil, err
	}
	var items resmap.ResMap
	items.Reset(list.Items)
	input, err := items.EncodeAsYAML()
	if err != nil {
		return nil, err
	}
	start := func(ctx context.Context) (*exec.Cmd, func(), error) { return p.command(ctx, config) }
	return program{start: start, dir: p.dir}.exchange(ctx, input, list.Config.Pos())
}

func (p legacyPlugin) command(ctx context.Context, config []byte) (*exec.Cmd, func(), error) {
	file, err := os.CreateTemp("", "kust-plugin-config-")
	if err != nil {
		return nil, nil, err
	}
	cleanup := func() { _ = os.Remove(file.Name()) }
	_, err = file.Write(config)
	if err = errors.Join(err, file.Close()); err != nil {
		cleanup()
		return nil, nil, err
	}
	cmd := process.Command(ctx, p.path, slices.Concat([]string{file.Name()}, p.args)...)
	cmd.Env = append(environment(), "KUSTOMIZE_PLUGIN_CONFIG_ROOT="+p.dir)
	const longestVariable = 128<<10 - 1 // Linux starts no program with a longer one
	if variable := "KUSTOMIZE_PLUGIN_CONFIG_STRING=" + string(config); len(variable) <= longestVariable {
		cmd.Env = append(cmd.Env, variable)
	}
	return cmd, cleanup, nil
}

// splitWords splits a line by a shell's quotes, backslashes and comments, and expands nothing.
func splitWords(line string) ([]string, error) {
	var words []string
	var word []rune
	endWord := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), nil
		}
	}
	for rest := []rune(line); len(rest) > 0 && rest[0] != '#'; {
		if unicode.IsSpace(rest[0]) {
			endWord()
			rest = rest[1:]
			continue
		}
		var closed bool
		if word, rest, closed = takePart(word, rest); !closed {
			return nil, errors.New("a quote is not closed")
		}
	}
	endWord()
	return words, nil
}

// takePart moves one character, or one quoted run of them, from text to word.
func takePart(word, text []rune) (longer, rest []rune, closed bool) {
	switch first := text[0]; first {
	case '\\':
		end := min(2, len(text))
		return append(word, text[1:end]...), text[end:], true
	case '"', '\'':
		for i := 1; i < len(text); i++ {
			if text[i] == first {
				return word, text[i+1:], true
			}
			if text[i] == '\\' && first == '"' && i+1 < len(text) {
				i++
			}
			word = append(word, text[i])
		}
		return nil, nil, false
	default:
		return append(word, first), text[1:], true
	}
}
