package check

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// JudgeFlag makes strake-fn answer requests until its input ends.
const JudgeFlag = "--judge"

// A Request asks for the verdict on some objects.
//
// On a pipe it is lines: the header, each definition, and each object. The
// reader can so find every object without parsing one, and parse them in parallel.
type Request struct {
	Header
	Definitions []string // CRDs and XRDs, as JSON
	Objects     []Object
}

// A Header is what applies to a whole request.
type Header struct {
	Version       string   `json:"version"` // of the sender; this key must never change
	Strict        bool     `json:"strict,omitempty"`
	Catalogues    []string `json:"catalogues,omitempty"`
	Cluster       bool     `json:"cluster,omitempty"`
	SensitiveData bool     `json:"sensitiveData,omitempty"`
}

// An Object is one object of a request.
type Object struct {
	JSON       string // empty if there is nothing to judge
	Previous   string // empty for a new object
	Definition int    // counts from 1; 0 for none
	Group      int    // objects with the same number are applied together
}

// A Response is the answer to a request. On a pipe it is one line of JSON.
type Response struct {
	Findings []Finding `json:"findings,omitempty"`
	NoSchema []int     `json:"noSchema,omitempty"` // the objects that could not be judged for want of one
	Failure  *Finding  `json:"failure,omitempty"`  // why there are no verdicts
}

type headerLine struct {
	Header
	Definitions int `json:"definitions"`
	Objects     int `json:"objects"`
}

const pipeBuffer = 64 << 10

func (r *Request) write(w io.Writer) error {
	out := bufio.NewWriterSize(w, pipeBuffer)
	if err := json.NewEncoder(out).Encode(headerLine{r.Header, len(r.Definitions), len(r.Objects)}); err != nil {
		return err
	}
	// Compact JSON holds no tab and no newline. The writer keeps its first error for Flush.
	line := func(fields ...string) {
		for i, field := range fields {
			if i > 0 {
				_ = out.WriteByte('\t')
			}
			_, _ = out.WriteString(field)
		}
		_ = out.WriteByte('\n')
	}
	for _, definition := range r.Definitions {
		line(definition)
	}
	for _, o := range r.Objects {
		line(strconv.Itoa(o.Definition), strconv.Itoa(o.Group), o.JSON, o.Previous)
	}
	return out.Flush()
}

// Serve answers the requests on in until it ends. It first passes each header to
// admit, since the rest of a request from another version may not be readable.
func Serve(in io.Reader, out io.Writer, admit func(Header) error, judge func(*Request) (*Response, error)) error {
	lines := bufio.NewReaderSize(in, pipeBuffer)
	for {
		if _, err := lines.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		var response *Response
		request, err := readRequest(lines, admit)
		if err == nil {
			response, err = judge(request)
		}
		if err != nil {
			response = &Response{Failure: failureOf(err)}
		}
		if err := json.NewEncoder(out).Encode(response); err != nil || request == nil {
			return err
		}
	}
}

func readRequest(lines *bufio.Reader, admit func(Header) error) (*Request, error) {
	var header headerLine
	text, err := lines.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(text, &header)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the request: %w", err)
	}
	if err := admit(header.Header); err != nil {
		return nil, err
	}
	request := &Request{Header: header.Header}
	for i := range header.Definitions + header.Objects {
		line, err := lines.ReadString('\n')
		if err != nil {
			return nil, fmt.Errorf("cannot read the request: %w", err)
		}
		if line = line[:len(line)-1]; i < header.Definitions {
			request.Definitions = append(request.Definitions, line)
		} else if object, ok := parseObject(line); ok && object.Definition >= 0 && object.Definition <= header.Definitions {
			request.Objects = append(request.Objects, object)
		} else {
			return nil, fmt.Errorf("cannot read line %d of the request", i+2)
		}
	}
	return request, nil
}

func parseObject(line string) (o Object, ok bool) {
	definition, line, _ := strings.Cut(line, "\t")
	group, line, _ := strings.Cut(line, "\t")
	o.JSON, o.Previous, ok = strings.Cut(line, "\t")
	var badDefinition, badGroup error
	o.Definition, badDefinition = strconv.Atoi(definition)
	o.Group, badGroup = strconv.Atoi(group)
	return o, ok && badDefinition == nil && badGroup == nil
}
