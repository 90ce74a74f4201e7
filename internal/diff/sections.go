package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxNames is how many targets or objects a heading names. JSON has them all.
const maxNames = 10

// A section is the changes that the same targets share.
type section struct {
	targets []string
	note    Action // what happened to all of them as a whole, unless they only changed
	changes []Change
}

// sections puts first what most targets share. A target without objects has an empty one.
func (r *Report) sections() []*section {
	var sections []*section
	byTargets, shown := map[string]*section{}, map[string]bool{}
	add := func(targets []string, changes ...Change) {
		key := strings.Join(targets, "\x00")
		if byTargets[key] == nil {
			byTargets[key] = &section{targets: targets}
			sections = append(sections, byTargets[key])
		}
		byTargets[key].changes = append(byTargets[key].changes, changes...)
	}
	for _, change := range r.Changes {
		add(change.targets(), change)
	}
	actions := map[string]Action{}
	for _, t := range r.Targets {
		actions[t.Name] = t.Action
	}
	for _, s := range sections {
		if first := actions[s.targets[0]]; first != Changed && !slices.ContainsFunc(s.targets, func(name string) bool { return actions[name] != first }) {
			s.note = first
			for _, name := range s.targets {
				shown[name] = true
			}
		}
	}
	for _, t := range r.Targets {
		if t.Action != Changed && !shown[t.Name] {
			add([]string{t.Name})
			byTargets[t.Name].note = t.Action
		}
	}
	slices.SortStableFunc(sections, func(a, b *section) int { return cmp.Compare(len(b.targets), len(a.targets)) })
	return sections
}

// title passes each target's name through show.
func (s *section) title(show func(string) string) string {
	title := someOf(s.targets, maxNames, show)
	if len(s.targets) > 1 {
		title = fmt.Sprintf("%d targets: %s", len(s.targets), title)
	}
	if s.note != "" {
		title += " (" + string(s.note) + ")"
	}
	return title
}

func someOf(names []string, limit int, show func(string) string) string {
	shown := make([]string, min(len(names), limit))
	for i := range shown {
		shown[i] = show(names[i])
	}
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-limit)
	}
	return strings.Join(shown, ", ")
}

// summary counts each object once, however many changes it has a part in.
func (r *Report) summary() string {
	objects, seen, targets := map[Action]int{}, map[Object]bool{}, map[Action]int{}
	for _, change := range r.Changes {
		for _, object := range change.Objects {
			if !seen[object] {
				seen[object] = true
				objects[change.Action]++
			}
		}
	}
	for _, t := range r.Targets {
		targets[t.Action]++
	}
	var sentences []string
	if differing := len(r.Targets) - targets[Failed]; differing > 0 {
		sentences = append(sentences, fmt.Sprintf("%s added, %d changed and %d removed, in %s.",
			counted(objects[Added], "object"), objects[Changed], objects[Removed], counted(differing, "target")))
	}
	if targets[Failed] > 0 {
		sentences = append(sentences, counted(targets[Failed], "target")+" failed to build.")
	}
	return cmp.Or(strings.Join(sentences, " "), "No differences.")
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
