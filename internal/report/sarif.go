package report

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/version"
)

// The part of SARIF 2.1.0 that a finding needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int32 `json:"startLine,omitempty"`
				StartColumn int32 `json:"startColumn,omitempty"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

const sarifRuleID = "validation"

func asSARIF(list diag.List) sarifLog {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: make([]sarifResult, len(list))}
	run.Tool.Driver = sarifDriver{
		Name: "strake", Version: version.Strake, InformationURI: "https://github.com/strake-dev/strake",
		Rules: []sarifRule{{sarifRuleID, sarifText{"Manifests build, and the API server would accept them"}}},
	}
	levels := map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning", diag.Info: "note"}
	// In SARIF's plain text, square brackets can make a link.
	escape := strings.NewReplacer("](", `\](`)
	for i, d := range list {
		run.Results[i] = sarifResult{RuleID: sarifRuleID, Level: levels[d.Severity], Message: sarifText{escape.Replace(fullText(d))}}
		if d.Pos.IsValid() {
			var at sarifLocation
			at.Physical.Artifact.URI = fileURI(d.Pos.FileName())
			at.Physical.Region.StartLine, at.Physical.Region.StartColumn = d.Pos.Line, d.Pos.Column
			run.Results[i].Locations = []sarifLocation{at}
		}
	}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

func fileURI(name string) string {
	uri := url.URL{Path: filepath.ToSlash(name)}
	if filepath.IsAbs(name) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
