#include "core/engine/collectives/group.h"

#include "core/base/confirmed_wait.h"
#include "core/engine/collectives/point_to_point_queue.h"
#include "core/engine/common/device.h"

#include <thread>

namespace paceline {
namespace {

/// All point-to-point transfers have the same tag, so those between two ranks are matched by their order.
constexpr int transferTag = 0;

/// Runs a call into the backend, and turns whatever that throws into GroupBroken.
template <typename Call>
void callBackend(const Call& call) {
    try {
        call();
    } catch (const GroupBroken&) {
        throw;
    } catch (const std::exception& error) {
        throw GroupBroken(error.what());
    }
}

/// Returns an error's first line. NCCL's own cause is further down, in the line after "Last error:".
std::string summaryOfError(const std::string& error) {
    const auto lineAt = [&](size_t start) { return error.substr(start, error.find('\n', start) - start); };
    const std::string marker = "Last error:\n";
    const size_t found = error.find(marker);
    const std::string ncclCause = found == std::string::npos ? "" : lineAt(found + marker.size());
    const bool hasCause = !ncclCause.empty() && !ncclCause.starts_with("Exception raised from");
    return hasCause ? lineAt(0) + ": " + ncclCause : lineAt(0);
}

} // namespace

GroupBroken::GroupBroken(const std::string& cause)
    : Failure(message("peer_lost", "The connection to another rank broke. Check the network and the other ranks' "
                                   "logs. %1")
                  .arg(summaryOfError(cause))) {}

void Group::abandon() {
    std::thread([processGroup = std::move(processGroup_)]() mutable { processGroup.reset(); }).detach();
    *this = Group();
}

Group Group::withTimeout(double seconds) const {
    Group copy = *this;
    copy.timeoutSeconds_ = seconds;
    return copy;
}

Group Group::withoutConfirmation() const {
    Group copy = *this;
    copy.confirms_ = false;
    return copy;
}

void Group::throwIfBroken() const {
    if (services_ == nullptr) {
        return;
    }
    const bool isOver = timeoutSeconds_ ? services_->heartbeat.waitedSeconds() > *timeoutSeconds_
                                        : services_->generationStatus.broken >= generation_;
    if (isOver) {
        throw GroupBroken({});
    }
    // PyTorch's NCCL watchdog records an error on the backend before it aborts the communicator. After the abort, no
    // collective reports the error any more.
    if (size() > 1 && isOnDevice() &&
        processGroup_->getBackend(backendDevice_.type())->getError() != c10d::ErrorType::SUCCESS) {
        throw GroupBroken({});
    }
}

void Group::awaitSuccess(c10d::Work& work) const {
    confirmedWait(work, /*polled=*/isOnDevice(), [this] { throwIfBroken(); });
}

void Group::confirm() const {
    if (isOnDevice() && confirms_) {
        confirmedWait(*processGroup_->getBackend(at::kCPU)->barrier(), /*polled=*/false, [this] { throwIfBroken(); });
    }
}

template <typename Start>
void Group::runCollective(const Start& start) const {
    const Heartbeat::CollectiveScope waiting(services_->heartbeat, services_->countsCollectives);
    callBackend([&] {
        awaitSuccess(*start());
        confirm();
    });
}

Tensor Group::toBackendDevice(const Tensor& tensor) const {
    if (tensor.device().type() == backendDevice_.type()) {
        return tensor;
    }
    // This copy waits for the device. It has to, because Gloo knows nothing of CUDA streams.
    return at::empty(tensor.sizes(), stagingOptions(tensor.device(), tensor.scalar_type())).copy_(tensor);
}

std::vector<Tensor> Group::emptyForEachRank(const Tensor& like) const {
    std::vector<Tensor> tensors(static_cast<size_t>(size()));
    for (Tensor& tensor : tensors) {
        tensor = at::empty_like(like);
    }
    return tensors;
}

Tensor Group::allReduce(const Tensor& values) const {
    Tensor sum = values.clone(at::MemoryFormat::Contiguous);
    Pending pending;
    startAllReduce(sum, sum, pending);
    wait(pending);
    return sum;
}

void Group::startAllReduce(const Tensor& values, const Tensor& result, Pending& pending) const {
    Operation& operation = pending.emplace_back(Operation{.sent = values, .result = result});
    if (size() > 1) {
        operation.sent = toBackendDevice(values);
        std::vector<Tensor> tensors = {operation.sent};
        callBackend([&] { operation.work = processGroup_->allreduce(tensors); });
    }
}

void Group::wait(Pending& pending) const {
    const Pending operations = std::exchange(pending, {});
    if (size() > 1) {
        const Heartbeat::CollectiveScope waiting(services_->heartbeat, services_->countsCollectives);
        callBackend([&] {
            for (const Operation& operation : operations) {
                awaitSuccess(*operation.work);
            }
            confirm();
        });
    }
    // The backend sums in place, so the sum is in the tensor that was sent.
    for (const Operation& operation : operations) {
        if (!operation.sent.is_same(operation.result)) {
            operation.result.copy_(operation.sent, /*non_blocking=*/true);
        }
    }
}

std::vector<Tensor> Group::allGather(const Tensor& tensor) const {
    std::vector<Tensor> inputs = {tensor.contiguous()};
    if (size() == 1) {
        return inputs;
    }
    std::vector<std::vector<Tensor>> outputs = {emptyForEachRank(inputs[0])};
    runCollective([&] { return processGroup_->allgather(outputs, inputs); });
    return outputs[0];
}

std::vector<std::vector<double>> Group::allGather(const std::vector<double>& values) const {
    std::vector<std::vector<double>> byRank;
    for (const Tensor& row : allGather(at::tensor(values, at::kDouble))) {
        byRank.push_back(toDoubles(row));
    }
    return byRank;
}

Tensor Group::allGatherConcatenated(const Tensor& values) const {
    return at::cat(allGather(toBackendDevice(values)), -1).to(values.device());
}

std::vector<Tensor> Group::gather(int destination, const Tensor& tensor) const {
    std::vector<Tensor> inputs = {tensor.contiguous()};
    if (size() == 1) {
        return inputs;
    }
    std::vector<std::vector<Tensor>> outputs;
    if (rank() == destination) {
        outputs.push_back(emptyForEachRank(inputs[0]));
    }
    c10d::GatherOptions options;
    options.rootRank = destination;
    runCollective([&] { return processGroup_->gather(outputs, inputs, options); });
    return outputs.empty() ? std::vector<Tensor>() : outputs[0];
}

Tensor Group::broadcast(int source, const Tensor& tensor) const {
    Tensor values = rank() == source ? tensor.cpu().contiguous() : at::empty(tensor.sizes(), tensor.scalar_type());
    if (size() > 1 && values.numel() > 0) {
        std::vector<Tensor> bytes = {values.view({-1}).view(at::kByte)};
        c10d::BroadcastOptions options;
        options.rootRank = source;
        runCollective([&] { return processGroup_->broadcast(bytes, options); });
    }
    return values;
}

Tensor Group::multicast(int source, const std::vector<int>& receivers, const Tensor& tensor) const {
    if (std::ssize(receivers) == size() - 1 || tensor.numel() == 0) {
        return broadcast(source, tensor);
    }
    PointToPointQueue queue(*this, *services_);
    Tensor values;
    if (rank() == source) {
        values = tensor.cpu().contiguous();
        for (const int receiver : receivers) {
            queue.await(queue.send(values, receiver));
        }
    } else if (std::ranges::count(receivers, rank()) > 0) {
        values = queue.await(queue.receive(tensor.sizes(), tensor.scalar_type(), source));
    }
    barrier(); // With this, the heartbeats of all ranks show progress after each tensor.
    return values;
}

void Group::barrier() const {
    static_cast<void>(allGather(std::vector{0.0}));
}

void Group::finalBarrier() const {
    try {
        barrier();
    } catch (const GroupBroken&) { // NOLINT(bugprone-empty-catch): the work is done
    }
}

Group::Operation Group::startSend(const Tensor& values, int destination) const {
    std::vector<Tensor> tensors = {toBackendDevice(values).contiguous()};
    Operation send{.sent = tensors[0]};
    callBackend([&] { send.work = processGroup_->send(tensors, destination, transferTag); });
    return send;
}

Group::Operation Group::startReceive(at::IntArrayRef shape, at::TensorOptions options, int source) const {
    const at::ScalarType type = options.dtype().toScalarType();
    return startReceiveInto(at::empty(shape, isOnDevice() ? options : stagingOptions(options.device(), type)), source);
}

Group::Operation Group::startReceiveInto(const Tensor& target, int source) const {
    std::vector<Tensor> tensors = {target};
    Operation receive{.result = target};
    callBackend([&] { receive.work = processGroup_->recv(tensors, source, transferTag); });
    return receive;
}

} // namespace paceline
