package fieldspec

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/strake-dev/strake/resource"
)

// exemptions match KIND:PATH for each field that looks like a reference, but is not to be followed.
var exemptions = map[string]string{
	`/(\w*[cC]ontainer|resource|scope|extendedResource|fileKeyRef/volume|port/)[nN]ame$`:                            "it names a part of an object",
	`/(disk|share|dataset|pd|initiator|storagePolicy|(scaleIO|storageos)/volume|runAsUser|gmsaCredentialSpec)Name$`: "it names something of a storage system or of Windows",
	`[:/](signer|scheduler|driver|external)Name$|^FlowSchema:.*/(user|group)/name$`:                                 "it names no object",
	`/nodeName$`: "nodes register under their own names",
	`^(Binding|Event|TokenRequest|PodCertificateRequest|IPAddress):|/targetRef/|inlineVolumeSpec`: "controllers write it, about live objects",
	`[rR]esourceRules/resourceNames$|/paramRef/name$`:                                             "the kind is said elsewhere, and may be any",
	`^Ingress:.*/resource/name$|^IngressClass:spec/parameters/name$`:                              "it names a custom resource, which is for configurations to list",
	`/podGroupName$`: "it names a kind that is not yet served by default",
}

// servedKinds returns the objects that an API server serves by default, which are those of stable versions.
func servedKinds() map[resource.Gvk]reflect.Type {
	kinds := map[resource.Gvk]reflect.Type{}
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		if _, isObject := goType.FieldByName("ObjectMeta"); isObject && !strings.ContainsAny(gvk.Version, "a_") {
			kinds[resource.Gvk{Group: gvk.Group, Version: gvk.Version, Kind: gvk.Kind}] = goType
		}
	}
	return kinds
}

// visitStrings passes each string in t that a manifest may set, and the struct that has it.
func visitStrings(t reflect.Type, open []reflect.Type, path string, visit func(path string, parent reflect.Type)) {
	switch t.Kind() {
	case reflect.String:
		visit(path[1:], open[len(open)-1])
	case reflect.Pointer, reflect.Slice:
		visitStrings(t.Elem(), open, path, visit)
	case reflect.Struct:
		if slices.Contains(open, t) {
			return // it holds itself
		}
		for field := range t.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case field.Anonymous && name == "":
				visitStrings(field.Type, append(open, t), path, visit)
			case name != "" && name != "metadata" && name != "status":
				visitStrings(field.Type, append(open, t), path+"/"+name, visit)
			}
		}
	}
}

var (
	referenceType = regexp.MustCompile(`Ref|Subject|Backend|Projection|^(Secret|ConfigMap)`)
	referenceKey  = regexp.MustCompile(`[a-z]Names?$|^(serviceAccount|endpoints)$`)
)

// looksLikeReference goes by Kubernetes' conventions: a key such as secretName, or the name in a type such as SecretReference.
func looksLikeReference(path string, parent reflect.Type) bool {
	key := path[strings.LastIndex(path, "/")+1:]
	return referenceKey.MatchString(key) || key == "name" && referenceType.MatchString(parent.Name())
}

func followedIn(gvk resource.Gvk) map[string]bool {
	followed := map[string]bool{}
	for _, reference := range slices.Concat(Defaults().References, Overlooked(gvk, func(string) bool { return true })) {
		for _, spec := range reference.Fields {
			if spec.Selects(gvk) {
				followed[spec.Path], followed[spec.Path+"/name"] = true, true
			}
		}
	}
	return followed
}

func TestEveryReferenceIsFollowed(t *testing.T) {
	candidates, missed := 0, map[string]bool{}
	for gvk, goType := range servedKinds() {
		followed := followedIn(gvk)
		visitStrings(goType, nil, "", func(path string, parent reflect.Type) {
			if looksLikeReference(path, parent) {
				if candidates++; !followed[path] {
					missed[gvk.Kind+":"+path] = true
				}
			}
		})
	}
	if candidates < 300 {
		t.Fatalf("only %d fields look like references", candidates)
	}
	fields := slices.Sorted(maps.Keys(missed))
	for pattern, reason := range exemptions {
		exempt := regexp.MustCompile(pattern).MatchString
		if maps.DeleteFunc(missed, func(field string, _ bool) bool { return exempt(field) }); !slices.ContainsFunc(fields, exempt) {
			t.Errorf("no field needs the exemption %s (%s)", pattern, reason)
		}
	}
	if len(missed) > 0 {
		t.Errorf("these are not followed:\n%s", strings.Join(slices.Sorted(maps.Keys(missed)), "\n"))
	}
}

func TestOverlookedFieldsExist(t *testing.T) {
	listed, existing := map[string]bool{}, map[string]bool{}
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		for _, reference := range Overlooked(resource.Gvk{Group: gvk.Group, Kind: gvk.Kind}, func(string) bool { return true }) {
			for _, spec := range reference.Fields {
				listed[spec.Path] = true
			}
		}
		if _, isObject := goType.FieldByName("ObjectMeta"); isObject {
			visitStrings(goType, nil, "", func(path string, _ reflect.Type) { existing[path] = true })
		}
	}
	for path := range listed {
		if !existing[path] && !existing[path+"/name"] {
			t.Errorf("no kind has %s", path)
		}
	}
}
