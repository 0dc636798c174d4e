#include "core/engine/group.h"

#include "core/base/message.h"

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

void Group::startSum(const Tensor& tensor, Pending& pending) const {
    if (size() > 1) {
        std::vector<Tensor> tensors = {tensor};
        communicate([&] { pending.push_back(group_->allreduce(tensors)); });
    }
}

void Group::wait(Pending& pending) {
    for (const auto& work : std::exchange(pending, {})) {
        communicate([&] { work->wait(); });
    }
}

void Group::copyFromFirst(const Tensor& tensor) const {
    if (size() > 1) {
        std::vector<Tensor> tensors = {tensor};
        communicate([&] { group_->broadcast(tensors)->wait(); });
    }
}

std::vector<Tensor> Group::gather(const Tensor& tensor) const {
    std::vector<Tensor> own = {tensor.contiguous()};
    if (size() == 1) {
        return own;
    }
    std::vector<std::vector<Tensor>> all(1);
    for (int member = 0; member < size(); ++member) {
        all[0].push_back(at::empty_like(own[0]));
    }
    communicate([&] { group_->allgather(all, own)->wait(); });
    return all[0];
}

std::vector<std::vector<double>> Group::gather(const std::vector<double>& values) const {
    std::vector<std::vector<double>> all;
    for (const Tensor& row : gather(at::tensor(values, at::kDouble))) {
        all.emplace_back(row.data_ptr<double>(), row.data_ptr<double>() + row.numel());
    }
    return all;
}

} // namespace paceline
