#ifndef DOCDYN_COORDINATOR_SERVICES_H_
#define DOCDYN_COORDINATOR_SERVICES_H_

// The gRPC adapters. Their arguments must outlive them.

#include <memory>

#include "coordinator/gate.h"
#include "coordinator/job_manager.h"
#include "engine/dispatcher.h"
#include "grpcpp/impl/service_type.h"

namespace docdyn {

std::unique_ptr<grpc::Service> MakeJobService(Gate& gate, JobManager& jobs,
                                              Engine& engine);
std::unique_ptr<grpc::Service> MakeWorkerService(Gate& gate,
                                                 Dispatcher& dispatcher);

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_SERVICES_H_
