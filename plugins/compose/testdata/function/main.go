// Command function composes a ConfigMap that says how it was run, or misbehaves as $FAULT says.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"os"
	"strconv"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"
)

func main() {
	network, address := flag.String("network", "tcp", ""), flag.String("address", "127.0.0.1:0", "")
	flag.Bool("insecure", false, "")
	flag.Parse()
	misbehave("start")
	listener, err := net.Listen(*network, *address)
	if err != nil {
		log.Fatal(err)
	}
	server := grpc.NewServer()
	fnv1.RegisterFunctionRunnerServiceServer(server, function{})
	log.Fatal(server.Serve(listener))
}

func misbehave(when string) {
	switch os.Getenv("FAULT") {
	case "crash at " + when:
		log.Fatal("last words")
	case "hang at " + when:
		time.Sleep(time.Hour)
	}
}

type function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (function) RunFunction(context.Context, *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	misbehave("call")
	interfaces, _ := net.Interfaces()
	object, err := structpb.NewStruct(map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]any{
		"pid":        strconv.Itoa(os.Getpid()),
		"root":       strconv.FormatBool(os.Getuid() == 0),
		"interfaces": strconv.Itoa(len(interfaces)),
		"greeting":   os.Getenv("GREETING"),
	}})
	return &fnv1.RunFunctionResponse{Desired: &fnv1.State{Resources: map[string]*fnv1.Resource{"report": {Resource: object}}}}, err
}
