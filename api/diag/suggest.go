package diag

import "strings"

// Suggesting sets d's hint to the candidate closest to word, if one is close
// enough to be what the user meant, and returns d.
func (d *Diagnostic) Suggesting(word string, candidates []string) *Diagnostic {
	best, bestDistance := "", min(len(word)/3+1, 3)+1
	for _, candidate := range candidates {
		if candidate == word || max(len(word)-len(candidate), len(candidate)-len(word)) >= bestDistance {
			continue
		}
		if distance := editDistance(strings.ToLower(word), strings.ToLower(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return d
	}
	return d.WithHint("did you mean `%s`?", best)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
