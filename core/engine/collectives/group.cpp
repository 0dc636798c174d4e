#include "core/engine/collectives/group.h"

#include "core/base/confirmed_wait.h"
#include "core/engine/common/device.h"

namespace paceline {
namespace {

template <typename Call>
void communicate(const Call& call) {
    try {
        call();
    } catch (const GroupBroken&) {
        throw;
    } catch (const std::exception& error) {
        throw GroupBroken(error.what());
    }
}

} // namespace

GroupBroken::GroupBroken(const std::string& cause)
    : Failure(message("peer_lost", "The connection to another rank broke. Check the network and the other ranks' "
                                   "logs. %1")
                  .arg(cause.substr(0, cause.find('\n')))) {}

void Group::abandon() {
    std::thread([group = std::move(group_)]() mutable { group.reset(); }).detach();
    *this = Group();
}

void Group::part() const {
    try {
        static_cast<void>(gather(std::vector{0.0}));
    } catch (const GroupBroken&) { // NOLINT(bugprone-empty-catch): the work is done
    }
}

Group Group::withPatience(double seconds) const {
    Group patient = *this;
    patient.patienceSeconds_ = seconds;
    return patient;
}

void Group::check() const {
    if (services_ == nullptr) {
        return;
    }
    if (patienceSeconds_ ? services_->heartbeat.waitedSeconds() > *patienceSeconds_
                         : services_->generationStatus.broken >= generation_) {
        throw GroupBroken({});
    }
    // PyTorch's watchdog notes an error here before it aborts, after which no collective tells of it any more.
    if (group_ && isOnDevice() && group_->getBackend(memory_.type())->getError() != c10d::ErrorType::SUCCESS) {
        throw GroupBroken({});
    }
}

void Group::await(c10d::Work& work) const {
    confirmedWait(work, !memory_.is_cpu(), [this] { check(); });
}

template <typename Start>
void Group::meet(const Start& start) const {
    const Heartbeat::CollectiveScope collective(services_->heartbeat, services_->meetsInStep);
    communicate([&] { await(*start()); });
}

Tensor Group::inOwnMemory(const Tensor& tensor) const {
    if (tensor.device().type() == memory_.type()) {
        return tensor;
    }
    // This copy waits for the device, as it must: Gloo knows nothing of streams.
    return at::empty(tensor.sizes(), stagingFor(tensor.device(), tensor.scalar_type())).copy_(tensor);
}

std::vector<Tensor> Group::roomForAll(const Tensor& like) const {
    std::vector<Tensor> all(static_cast<size_t>(size()));
    std::ranges::generate(all, [&] { return at::empty_like(like); });
    return all;
}

void Group::startSum(const Tensor& values, const Tensor& result, Pending& pending) const {
    Sum& sum = pending.emplace_back(Sum{{}, values, result});
    if (size() > 1) {
        std::vector<Tensor> tensors = {sum.sent = inOwnMemory(values)};
        communicate([&] { sum.work = group_->allreduce(tensors); });
    }
}

void Group::wait(Pending& pending) const {
    const Pending sums = std::exchange(pending, {});
    if (size() > 1) {
        const Heartbeat::CollectiveScope collective(services_->heartbeat, services_->meetsInStep);
        communicate([&] { std::ranges::for_each(sums, [this](const Sum& sum) { await(*sum.work); }); });
    }
    for (const Sum& sum : sums) {
        if (!sum.sent.is_same(sum.result)) {
            sum.result.copy_(sum.sent, true);
        }
    }
}

Tensor Group::summed(const Tensor& values) const {
    Tensor sum = values.clone(at::MemoryFormat::Contiguous);
    Pending pending;
    startSum(sum, sum, pending);
    wait(pending);
    return sum;
}

Tensor Group::joined(const Tensor& values) const {
    return at::cat(gather(inOwnMemory(values)), -1).to(values.device());
}

Group::Sum Group::startSend(const Tensor& values, int groupRank) const {
    std::vector<Tensor> tensors = {inOwnMemory(values).contiguous()};
    Sum send{{}, tensors[0], {}};
    communicate([&] { send.work = group_->send(tensors, groupRank, 0); });
    return send;
}

Group::Sum Group::startReceive(at::IntArrayRef shape, at::TensorOptions options, int groupRank) const {
    const at::ScalarType type = options.dtype().toScalarType();
    std::vector<Tensor> room = {at::empty(shape, isOnDevice() ? options : stagingFor(options.device(), type))};
    Sum receive{{}, {}, room[0]};
    communicate([&] { receive.work = group_->recv(room, groupRank, 0); });
    return receive;
}

Tensor Group::broadcastFrom(int groupRank, const Tensor& own) const {
    Tensor values = rank() == groupRank ? own.cpu().contiguous() : at::empty(own.sizes(), own.scalar_type());
    if (size() > 1 && values.numel() > 0) {
        std::vector<Tensor> bytes = {values.view({-1}).view(at::kByte)};
        c10d::BroadcastOptions options;
        options.rootRank = groupRank;
        meet([&] { return group_->broadcast(bytes, options); });
    }
    return values;
}

std::vector<Tensor> Group::gather(const Tensor& tensor) const {
    std::vector<Tensor> own = {tensor.contiguous()};
    if (size() == 1) {
        return own;
    }
    std::vector<std::vector<Tensor>> all = {roomForAll(own[0])};
    meet([&] { return group_->allgather(all, own); });
    return all[0];
}

std::vector<Tensor> Group::gatherOnFirst(const Tensor& tensor) const {
    std::vector<Tensor> own = {tensor.contiguous()};
    if (size() == 1) {
        return own;
    }
    std::vector<std::vector<Tensor>> all;
    if (rank() == 0) {
        all.push_back(roomForAll(own[0]));
    }
    meet([&] { return group_->gather(all, own); });
    return all.empty() ? std::vector<Tensor>() : all[0];
}

std::vector<std::vector<double>> Group::gather(const std::vector<double>& values) const {
    std::vector<std::vector<double>> all;
    for (const Tensor& row : gather(at::tensor(values, at::kDouble))) {
        all.push_back(valuesOf(row));
    }
    return all;
}

} // namespace paceline
