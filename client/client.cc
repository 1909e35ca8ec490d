#include "client/client.h"

#include <algorithm>
#include <future>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/file_receiver.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "rpc/job_state.h"
#include "rpc/status.h"
#include "rpc/token.h"

namespace docdyn {
namespace {

constexpr absl::Duration kFirstPatience = absl::Seconds(5);
constexpr absl::Duration kLaterPatience = absl::Minutes(15);

// A coordinator that shuts down cancels its calls, and a proxy that loses it,
// or tires of a quiet call, resets their streams.
bool IsOutage(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsCancelled(status) ||
         absl::IsDeadlineExceeded(status) ||
         (absl::IsInternal(status) &&
          absl::StrContains(status.message(), "RST_STREAM"));
}

absl::Status ExplainProxyRefusal(const absl::Status& status) {
  if (!absl::IsUnknown(status) || !absl::EndsWith(status.message(), ": 413")) {
    return status;
  }
  return absl::ResourceExhaustedError(
      "a proxy refused a document as too large; in nginx, set "
      "client_max_body_size 0");
}

// Adds up the time for which a job has said that it waits, since it last got
// further than ever before. A job that retries goes over the same ground.
class WaitClock {
 public:
  // Whether the job waits now, and has done so for `limit`.
  bool HasWaited(absl::Duration limit, const v1::Progress& progress) {
    const absl::Time now = absl::Now();
    if (waiting_) waited_ += now - last_update_;
    last_update_ = now;
    waiting_ = absl::StartsWith(progress.stage(), "waiting");
    if (progress.fraction() > furthest_) {
      furthest_ = progress.fraction();
      waited_ = absl::ZeroDuration();
    }
    return waiting_ && waited_ >= limit;
  }

 private:
  bool waiting_ = false;
  double furthest_ = 0;
  absl::Time last_update_;
  absl::Duration waited_;
};

template <typename Request>
Request Naming(const std::string& name) {
  Request request;
  request.set_name(name);
  return request;
}

absl::StatusOr<v1::Job> UnlessStopped(v1::Job job) {
  if (job.state() == v1::Job::STATE_CANCELLED) {
    return absl::CancelledError(absl::StrCat(job.name(), " was cancelled"));
  }
  RETURN_IF_ERROR(WithContext(FromProto(job.error()), job.name() + " failed"));
  return job;
}

v1::Progress Stage(const char* stage, double fraction) {
  v1::Progress progress;
  progress.set_stage(stage);
  progress.set_fraction(fraction);
  return progress;
}

}  // namespace

template <typename Request, typename Response>
absl::StatusOr<Response> Client::Call(
    grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                 Response*),
    const Request& request) {
  Response response;
  RETURN_IF_ERROR(Retry([&](Stub& stub, grpc::ClientContext& context) {
    return FromGrpc((stub.*method)(&context, request, &response));
  }));
  return response;
}

template <typename Request, typename Message, typename Consume>
absl::Status Client::Stream(std::unique_ptr<grpc::ClientReader<Message>> (
                                Stub::*method)(grpc::ClientContext*,
                                               const Request&),
                            const Request& request, Consume consume,
                            absl::Duration period) {
  // A call that got somewhere returns from Retry, so that patience starts anew.
  for (bool finished = false; !finished;) {
    RETURN_IF_ERROR(Retry([&](Stub& stub, grpc::ClientContext& context) {
      context.set_deadline(absl::ToChronoTime(absl::Now() + period));
      const auto reader = (stub.*method)(&context, request);
      absl::Status status;
      bool received = false;
      for (Message message; status.ok() && reader->Read(&message);) {
        status = consume(message);
        received = true;
      }
      if (!status.ok()) context.TryCancel();
      status.Update(FromGrpc(reader->Finish()));
      finished = status.ok();
      return received && IsOutage(status) ? absl::OkStatus() : status;
    }));
  }
  return absl::OkStatus();
}

// Sends a study's documents, one batch while the next is being read.
class Client::Upload {
 public:
  Upload(Client& client, const Study& study, const std::string& request_id)
      : client_(client),
        study_(study),
        shared_(!request_id.empty() && !study.dry_run),
        request_id_(shared_ ? request_id : RandomName()) {}

  absl::StatusOr<v1::Job> Run() {
    absl::Status status = ForEachBatch(
        study_.documents, [this](DocumentMessages batch, bool last) {
          return job_ ? Append(std::move(batch))
                      : Create(std::move(batch), last);
        });
    status.Update(AwaitAppend());
    if (status.ok()) status = Start();
    // An upload that nobody can finish would only take up room.
    if (uploading() && !shared_ && !IsOutage(status)) {
      client_.Delete(job_->name()).IgnoreError();
    }
    RETURN_IF_ERROR(status);
    return UnlessStopped(*job_);
  }

 private:
  bool uploading() const {
    return job_ && !job_->name().empty() &&
           job_->state() == v1::Job::STATE_UPLOADING;
  }

  // A study of one batch takes one call.
  absl::Status Create(DocumentMessages batch, bool last) {
    v1::CreateJobRequest request;
    *request.mutable_options() = ToProto(study_.options);
    request.set_request_id(request_id_);
    request.set_more_documents(!last);
    if (last) {
      request.set_validate_only(study_.dry_run);
      request.mutable_documents()->Swap(&batch);
    }
    ASSIGN_OR_RETURN(job_, client_.Call(&Stub::CreateJob, request));
    return last ? absl::OkStatus() : Append(std::move(batch));
  }

  absl::Status Append(DocumentMessages batch) {
    RETURN_IF_ERROR(AwaitAppend());
    const uint64_t first_index = std::exchange(count_, count_ + batch.size());
    for (int index = 0; shared_ && index < batch.size(); ++index) {
      RETURN_IF_ERROR(Normalize(batch[index], first_index + index));
      digest_.Add(batch[index]);
    }
    if (!uploading()) return absl::OkStatus();
    auto request = Naming<v1::AppendDocumentsRequest>(job_->name());
    request.set_first_index(first_index);
    *request.mutable_documents() = std::move(batch);
    client_.options_.observe(Stage("uploading", 0));
    append_ = std::async(std::launch::async, [this, sent = std::move(request)] {
      return client_.Call(&Stub::AppendDocuments, sent).status();
    });
    return absl::OkStatus();
  }

  absl::Status AwaitAppend() {
    absl::Status status = append_.valid() ? append_.get() : absl::OkStatus();
    if (!shared_ || !absl::IsFailedPrecondition(status)) return status;
    // Another command with the same id has started the job.
    ASSIGN_OR_RETURN(job_, client_.Get(job_->name()));
    return absl::OkStatus();
  }

  absl::Status Start() {
    if (uploading()) {
      auto request = Naming<v1::StartJobRequest>(job_->name());
      request.set_document_count(count_);
      request.set_validate_only(study_.dry_run);
      ASSIGN_OR_RETURN(job_, client_.Call(&Stub::StartJob, request));
    } else if (shared_ && count_ > 0 &&
               digest_.ToString() != job_->input_digest()) {
      return absl::AlreadyExistsError(
          absl::StrCat("the request id ", Quoted(request_id_), " already made ",
                       job_->name(), ", with other documents"));
    }
    return absl::OkStatus();
  }

  Client& client_;
  const Study& study_;
  // Whether the user gave the id, so that other commands may have it too.
  const bool shared_;
  const std::string request_id_;
  std::optional<v1::Job> job_;
  uint64_t count_ = 0;
  InputDigest digest_;  // Of what was appended, if the id is shared.
  std::future<absl::Status> append_;
};

Client::Client(ClientOptions options, Connection connection)
    : options_(std::move(options)), connection_(std::move(connection)) {}

absl::StatusOr<std::unique_ptr<Client>> Client::Connect(ClientOptions options) {
  ASSIGN_OR_RETURN(Connection connection,
                   Connection::Open(options.connection, Role::kClient));
  return absl::WrapUnique(
      new Client(std::move(options), std::move(connection)));
}

absl::StatusOr<v1::Job> Client::Submit(const Study& study,
                                       const std::string& request_id) {
  return Upload(*this, study, request_id).Run();
}

absl::StatusOr<v1::Job> Client::Await(const std::string& name) {
  v1::Job job;
  WaitClock clock;
  const auto follow = [&](const v1::Job& snapshot) {
    job = snapshot;
    options_.observe(job.has_progress() ? job.progress() : Stage("queued", 0));
    if (IsFinal(job.state()) ||
        !clock.HasWaited(options_.max_wait, job.progress())) {
      return absl::OkStatus();
    }
    return absl::AbortedError(
        absl::StrCat("gave up after ", absl::FormatDuration(options_.max_wait),
                     " on ", name, ", which is ", job.progress().stage()));
  };
  // A watch says nothing while nothing changes, but a new one always answers.
  const absl::Duration period =
      std::max(options_.max_wait / 10, absl::Seconds(1));
  RETURN_IF_ERROR(Stream(&Stub::WatchJob, Naming<v1::WatchJobRequest>(name),
                         follow, period));
  return UnlessStopped(std::move(job));
}

absl::Status Client::Download(const std::string& name, const Path& folder) {
  v1::ReadFilesRequest request;
  request.set_job(name);
  FileReceiver receiver(folder);
  double received = 0;
  RETURN_IF_ERROR(
      Stream(&Stub::ReadFiles, request,
             [&](const v1::FileChunk& chunk) -> absl::Status {
               RETURN_IF_ERROR(receiver.Receive(chunk));
               request.set_start_file(receiver.file());
               request.set_offset(receiver.offset());
               received += chunk.data().size();
               options_.observe(
                   Stage("downloading",
                         received / (1 + received + chunk.remaining_bytes())));
               return absl::OkStatus();
             }));
  return SyncAll(folder);
}

absl::StatusOr<v1::Job> Client::Get(const std::string& name) {
  return Call(&Stub::GetJob, Naming<v1::GetJobRequest>(name));
}

absl::StatusOr<std::vector<v1::Job>> Client::List() {
  std::vector<v1::Job> jobs;
  v1::ListJobsRequest request;
  do {
    ASSIGN_OR_RETURN(const auto page, Call(&Stub::ListJobs, request));
    jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return jobs;
}

absl::StatusOr<v1::Job> Client::Cancel(const std::string& name) {
  return Call(&Stub::CancelJob, Naming<v1::CancelJobRequest>(name));
}

absl::StatusOr<v1::Job> Client::Requeue(const std::string& name) {
  auto request = Naming<v1::StartJobRequest>(name);
  request.set_retry(true);
  return Call(&Stub::StartJob, request);
}

absl::Status Client::Delete(const std::string& name) {
  return Call(&Stub::DeleteJob, Naming<v1::DeleteJobRequest>(name)).status();
}

std::shared_ptr<Client::Stub> Client::CurrentStub(const Stub* broken) {
  const absl::MutexLock lock(&mutex_);
  if (stub_.get() == broken || stub_ == nullptr) {
    stub_ = v1::JobService::NewStub(connection_.Dial());
  }
  return stub_;
}

absl::Status Client::Retry(
    absl::FunctionRef<absl::Status(Stub&, grpc::ClientContext&)> attempt) {
  std::optional<absl::Time> down_since;
  std::shared_ptr<Stub> stub = CurrentStub(/*broken=*/nullptr);
  while (true) {
    grpc::ClientContext context;
    absl::Status status = connection_.Authorize(context);
    if (status.ok()) status = attempt(*stub, context);
    if (!IsOutage(status)) {
      ever_answered_ = true;
      return ExplainProxyRefusal(status);
    }
    stub = CurrentStub(/*broken=*/stub.get());
    if (!down_since) down_since = absl::Now();
    const absl::Duration outage = absl::Now() - *down_since;
    if (outage >= options_.patience.value_or(ever_answered_ ? kLaterPatience
                                                            : kFirstPatience)) {
      const bool may_need_tls = !ever_answered_ && !connection_.uses_tls();
      return absl::UnavailableError(absl::StrCat(
          "cannot reach the coordinator at ", options_.connection.address,
          may_need_tls ? " (one that uses TLS needs --tls-ca)" : "", ": ",
          status.message()));
    }
    options_.observe(Stage("waiting for the coordinator", 0));
    absl::SleepFor(RedialDelay(outage));
  }
}

}  // namespace docdyn
