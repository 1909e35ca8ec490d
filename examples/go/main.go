// Command order prints text files in the order in which they were probably
// written. The first file is known to be the earliest.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"

	pb "docdyn/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	tls := must(credentials.NewClientTLSFromFile(os.Getenv("DOCDYN_TLS_CA"), ""))
	conn := must(grpc.Dial(os.Getenv("DOCDYN_COORDINATOR"), grpc.WithTransportCredentials(tls)))
	defer conn.Close()
	jobs := pb.NewJobServiceClient(conn)
	token := strings.TrimSpace(string(must(os.ReadFile(os.Getenv("DOCDYN_TOKEN_FILE")))))
	ctx := metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+token)

	request := &pb.CreateJobRequest{}
	for i, path := range os.Args[1:] {
		text := string(must(os.ReadFile(path)))
		request.Documents = append(request.Documents, &pb.Document{Id: filepath.Base(path), Text: text, Root: i == 0})
	}
	job := must(jobs.CreateJob(ctx, request))

	watch := must(jobs.WatchJob(ctx, &pb.WatchJobRequest{Name: job.Name}))
	for update, err := watch.Recv(); err != io.EOF; update, err = watch.Recv() {
		job = must(update, err)
	}
	if job.State != pb.Job_STATE_SUCCEEDED || job.FailedClusterCount > 0 {
		log.Fatalln(job.State, job.Error.GetMessage(), job.Messages)
	}

	var documents []*pb.DocumentResult
	parts := must(jobs.ReadDocuments(ctx, &pb.ReadDocumentsRequest{Job: job.Name}))
	for part, err := parts.Recv(); err != io.EOF; part, err = parts.Recv() {
		documents = append(documents, must(part, err).Documents...)
	}
	sort.Slice(documents, func(a, b int) bool { return documents[a].Position < documents[b].Position })
	for _, document := range documents {
		fmt.Printf("%d. %s (%d words)\n", document.Position, document.Id, document.WordCount)
	}
}
