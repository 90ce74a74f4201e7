// Command function is a composition function, built on Crossplane's SDK, that
// makes a Deployment and a Service of an App.
package main

import (
	"context"
	"flag"
	"log"

	function "github.com/crossplane/function-sdk-go"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/request"
	"github.com/crossplane/function-sdk-go/resource"
	"github.com/crossplane/function-sdk-go/resource/composed"
	"github.com/crossplane/function-sdk-go/response"
)

func main() {
	network := flag.String("network", "tcp", "tcp or unix")
	address := flag.String("address", "127.0.0.1:9443", "where to listen")
	insecure := flag.Bool("insecure", false, "serve without TLS")
	flag.Parse()

	log.Fatal(function.Serve(appFunction{},
		function.Listen(*network, *address),
		function.Insecure(*insecure),
		function.WithMetricsServer(""))) // or the SDK opens port 8080 on every interface
}

type appFunction struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (appFunction) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	rsp := response.To(req, response.DefaultTTL)
	if err := compose(req, rsp); err != nil {
		response.Fatal(rsp, err)
	}
	return rsp, nil
}

type fields = map[string]any

func compose(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) error {
	app, err := request.GetObservedCompositeResource(req)
	if err != nil {
		return err
	}
	var spec struct {
		Image    string `json:"image"`
		Replicas int64  `json:"replicas"`
		Port     int64  `json:"port"`
	}
	if err := app.Resource.GetValueInto("spec", &spec); err != nil {
		return err
	}
	name := app.Resource.GetName()
	labels := fields{"app": name}
	container := fields{"name": "app", "image": spec.Image, "ports": []any{fields{"containerPort": spec.Port}}}

	return response.SetDesiredComposedResources(rsp, map[resource.Name]*resource.DesiredComposed{
		"deployment": desired("apps/v1", "Deployment", name, fields{
			"replicas": spec.Replicas,
			"selector": fields{"matchLabels": labels},
			"template": fields{"metadata": fields{"labels": labels}, "spec": fields{"containers": []any{container}}},
		}),
		"service": desired("v1", "Service", name, fields{
			"selector": labels,
			"ports":    []any{fields{"port": req.GetInput().AsMap()["servicePort"], "targetPort": spec.Port}},
		}),
	})
}

func desired(apiVersion, kind, name string, spec fields) *resource.DesiredComposed {
	object := composed.New()
	object.Object = fields{"apiVersion": apiVersion, "kind": kind, "metadata": fields{"name": name}, "spec": spec}
	return &resource.DesiredComposed{Resource: object}
}
