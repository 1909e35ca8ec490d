import docdyn.v1.CreateJobRequest;
import docdyn.v1.Document;
import docdyn.v1.DocumentResult;
import docdyn.v1.Job;
import docdyn.v1.JobServiceGrpc;
import docdyn.v1.ReadDocumentsRequest;
import docdyn.v1.WatchJobRequest;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;

/**
 * Prints text files in the order in which they were probably written. The first file is known to be
 * the earliest.
 */
public final class Order {
  private Order() {}

  public static void main(String[] paths) throws IOException {
    var tls = TlsChannelCredentials.newBuilder().trustManager(new File(System.getenv("DOCDYN_TLS_CA")));
    var channel = Grpc.newChannelBuilder(System.getenv("DOCDYN_COORDINATOR"), tls.build()).build();
    var token = Files.readString(Path.of(System.getenv("DOCDYN_TOKEN_FILE"))).strip();
    var headers = new Metadata();
    headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    try {
      order(
          JobServiceGrpc.newBlockingStub(channel)
              .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers)),
          paths);
    } finally {
      channel.shutdownNow();
    }
  }

  private static void order(JobServiceGrpc.JobServiceBlockingStub jobs, String[] paths)
      throws IOException {
    var request = CreateJobRequest.newBuilder();
    for (int i = 0; i < paths.length; i++) {
      var path = Path.of(paths[i]);
      request.addDocuments(
          Document.newBuilder()
              .setId(path.getFileName().toString())
              .setText(Files.readString(path))
              .setRoot(i == 0));
    }
    Job job = jobs.createJob(request.build());

    var watch = jobs.watchJob(WatchJobRequest.newBuilder().setName(job.getName()).build());
    while (watch.hasNext()) {
      job = watch.next();
    }
    if (job.getState() != Job.State.STATE_SUCCEEDED || job.getFailedClusterCount() > 0) {
      throw new IOException(job.getState() + " " + job.getError().getMessage() + job.getMessagesList());
    }

    var documents = new ArrayList<DocumentResult>();
    jobs.readDocuments(ReadDocumentsRequest.newBuilder().setJob(job.getName()).build())
        .forEachRemaining(part -> documents.addAll(part.getDocumentsList()));
    documents.sort(Comparator.comparingInt(DocumentResult::getPosition));
    for (var document : documents) {
      System.out.printf(
          "%d. %s (%d words)%n", document.getPosition(), document.getId(), document.getWordCount());
    }
  }
}
