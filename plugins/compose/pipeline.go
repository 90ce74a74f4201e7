package compose

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// maxCalls is how often Crossplane calls one step before it gives up on its requirements.
const maxCalls = 6

// An outcome is what a pipeline made of a composite.
type outcome struct {
	desired    *fnv1.State
	conditions []*fnv1.Condition
}

func (c *composer) runPipeline(x *composite, composition *resource.Resource, observed *fnv1.State) (outcome, error) {
	steps, err := c.pipelines.get(composition, c.prepare)
	if err != nil {
		return outcome{}, err
	}
	done := outcome{desired: &fnv1.State{}}
	passed := c.context
	for _, s := range steps {
		response, err := c.runStep(s, &fnv1.RunFunctionRequest{
			Observed: observed, Desired: done.desired, Context: passed, Input: s.input, Credentials: s.credentials,
		})
		say := func(severity diag.Severity, message string) *diag.Diagnostic {
			return withSeverity(severity, x.lineage.errorf("", "step %q of %s: %s", s.name, composition, message))
		}
		if _, placed := errors.AsType[*diag.Diagnostic](err); placed {
			return outcome{}, err
		} else if err != nil {
			return outcome{}, say(diag.Error, err.Error())
		}
		for _, result := range response.GetResults() {
			switch result.GetSeverity() {
			case fnv1.Severity_SEVERITY_FATAL:
				return outcome{}, say(diag.Error, result.GetMessage())
			case fnv1.Severity_SEVERITY_NORMAL:
				c.log.Add(say(diag.Info, result.GetMessage()))
			default:
				c.log.Add(say(diag.Warning, result.GetMessage()))
			}
		}
		done, passed = outcome{response.GetDesired(), append(done.conditions, response.GetConditions()...)}, response.GetContext()
	}
	return done, nil
}

// runStep calls a function until it asks for nothing new. Each call gets the
// context of the one before, but the desired state that the step began with.
func (c *composer) runStep(s *step, request *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	var asked *fnv1.Requirements
	given := s.supplies
	for call := range maxCalls {
		given.addTo(request)
		if err := stamp(request); err != nil {
			return nil, err
		}
		response, err := s.function.run(request)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(response.GetResults(), isFatal) || proto.Equal(response.GetRequirements(), asked) {
			return response, nil
		}
		asked, request.Context = response.GetRequirements(), response.GetContext()
		if given, err = c.catalog.supply(s.supplies, asked); err != nil {
			return nil, err
		}
		if call == 0 && given.equal(s.supplies) {
			return response, nil
		}
	}
	return nil, fmt.Errorf("the function still asks for other resources after %d calls", maxCalls)
}

func isFatal(result *fnv1.Result) bool { return result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL }

// stamp tags a request with its hash, by which a function may cache its answer.
func stamp(request *fnv1.RunFunctionRequest) error {
	request.Meta = nil
	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(request)
	hash := sha256.Sum256(encoded)
	request.Meta = &fnv1.RequestMeta{Tag: hex.EncodeToString(hash[:]), Capabilities: []fnv1.Capability{
		fnv1.Capability_CAPABILITY_CAPABILITIES,
		fnv1.Capability_CAPABILITY_REQUIRED_RESOURCES,
		fnv1.Capability_CAPABILITY_CREDENTIALS,
		fnv1.Capability_CAPABILITY_CONDITIONS,
		fnv1.Capability_CAPABILITY_REQUIRED_SCHEMAS,
	}}
	return err
}

// supplies are the answers to a function's requirements.
type supplies struct {
	resources map[string]*fnv1.Resources
	extra     map[string]*fnv1.Resources // resources that were asked for in the older way
	schemas   map[string]*fnv1.Schema
}

// supply returns base with the answers to wanted added.
func (c *catalog) supply(base supplies, wanted *fnv1.Requirements) (s supplies, err error) {
	s = supplies{map[string]*fnv1.Resources{}, map[string]*fnv1.Resources{}, map[string]*fnv1.Schema{}}
	maps.Copy(s.resources, base.resources)
	maps.Copy(s.schemas, base.schemas)
	for name, selector := range wanted.GetResources() {
		s.resources[name] = c.resources(selector)
	}
	for name, selector := range wanted.GetExtraResources() { //nolint:staticcheck // published functions still use it
		s.extra[name] = c.resources(selector)
	}
	for name, selector := range wanted.GetSchemas() {
		if s.schemas[name], err = c.schema(selector); err != nil {
			break
		}
	}
	return s, err
}

func (s supplies) addTo(request *fnv1.RunFunctionRequest) {
	request.RequiredResources, request.RequiredSchemas = s.resources, s.schemas
	request.ExtraResources = s.extra //nolint:staticcheck // published functions still use it
}

func (s supplies) equal(other supplies) bool {
	var a, b fnv1.RunFunctionRequest
	s.addTo(&a)
	other.addTo(&b)
	return proto.Equal(&a, &b)
}

// initialContext returns the context that each pipeline begins with.
func initialContext(values map[string]*resource.Node) *structpb.Struct {
	fields := make(map[string]*structpb.Value, len(values))
	for key, value := range values {
		fields[key] = toValue(value)
	}
	return &structpb.Struct{Fields: fields}
}
