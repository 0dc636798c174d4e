#include "core/engine/group.h"

#include "core/engine/device.h"

namespace paceline {
namespace {

template <typename Call>
void communicate(const Call& call) {
    try {
        call();
    } catch (const std::exception& error) {
        const std::string cause = error.what();
        throw Failure(message("peer_lost", "The connection to another rank broke. Check the network and the other "
                                           "ranks' logs. PyTorch says: %1")
                          .arg(cause.substr(0, cause.find('\n'))));
    }
}

} // namespace

template <typename Call>
void Group::meet(const Call& call) const {
    const Pulse::Meeting meeting(*pulse_);
    communicate(call);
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
        meet([&] { std::ranges::for_each(sums, [](const Sum& sum) { sum.work->wait(); }); });
    }
    for (const Sum& sum : sums) {
        if (!sum.sent.is_same(sum.result)) {
            sum.result.copy_(sum.sent, true);
        }
    }
}

void Group::copyFromFirst(const Tensor& tensor) const {
    if (size() > 1) {
        std::vector<Tensor> tensors = {inOwnMemory(tensor)};
        meet([&] { group_->broadcast(tensors)->wait(); });
        tensor.copy_(tensors.front());
    }
}

std::vector<Tensor> Group::gather(const Tensor& tensor) const {
    std::vector<Tensor> own = {tensor.contiguous()};
    if (size() == 1) {
        return own;
    }
    std::vector<std::vector<Tensor>> all = {roomForAll(own[0])};
    meet([&] { group_->allgather(all, own)->wait(); });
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
    meet([&] { group_->gather(all, own)->wait(); });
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
